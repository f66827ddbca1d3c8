import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { answerRowsOf } from "../../adjudication/answerRows";
import { CaseFrame } from "../../adjudication/CaseFrame";
import { proposedSpans } from "../../adjudication/decision";
import { type AdjudicationProps, useAdjudication } from "../../adjudication/useAdjudication";
import type { Span, Words } from "../../api/types";
import { plural } from "../../format";
import { useView } from "../../pages/PageViewer";
import { useWords } from "../../pages/words";
import { WordsPending } from "../../pages/WordsPending";
import { type Line, linesOf } from "../../roles/lines";
import { RoleButtons, RoleEditor } from "../../roles/RoleEditor";
import { type PageRoles, roleName } from "../../roles/roles";
import { ROLE_EDITING_HELP, useRoleEditing } from "../../roles/useRoleEditing";
import { ShortcutButton } from "../../ui/keys";
import { keysOf, roleOf, rolesOf, spansOf, touches, withLines } from "./roleSpans";

const HELP = `Press a person’s digit to take their roles for the chosen lines, or a role’s key. ${ROLE_EDITING_HELP}`;

export function RoleAdjudication(props: AdjudicationProps): VNode {
  const { words, query } = useWords(props.caseInfo.page);
  if (words) return <RoleCase {...props} words={words} />;
  return (
    <main class="workbench">
      <WordsPending query={query} />
    </main>
  );
}

function RoleCase({ words, ...props }: AdjudicationProps & { words: Words }): VNode {
  const adjudication = useAdjudication(props);
  const { project, caseInfo, mayDecide, showMessage } = adjudication;
  const { page, disputes } = caseInfo;
  const { labels } = project;
  const view = useView(page, () => undefined);
  const [showsAll, setShowsAll] = useState(false);
  const past = useRef<Span[][]>([]).current;
  const rows = answerRowsOf(caseInfo);
  const lines = useMemo(() => linesOf(page.text, words), [page.text, words]);
  const spans = adjudication.decision.spans ?? proposedSpans(caseInfo);
  const roles = rolesOf(lines, spans, labels);
  const undecided = lines.filter((line) => !roleOf(line, spans, labels));
  const disputeAt = (line: Line): number => disputes.findIndex((dispute) => touches(dispute, line));
  const differing = lines.filter((line) => disputeAt(line) >= 0 || undecided.includes(line));

  function decide(chosen: PageRoles, numbers: number[]): void {
    const decided = lines.filter(({ number }) => numbers.includes(number));
    past.push(spans);
    adjudication.change({ spans: withLines(spans, decided, chosen, labels) });
  }
  const editing = useRoleEditing({
    lines: showsAll || !disputes.length ? lines : differing,
    roles,
    roleKeys: keysOf(labels),
    undecided,
    startAt: undecided[0]?.number,
    onChange: mayDecide ? decide : undefined,
  });
  function save(): void {
    if (!undecided[0]) return adjudication.save(spansOf(lines, roles, labels));
    editing.select(undecided[0].number);
    showMessage("Decide every line first.");
  }
  function undo(): void {
    const earlier = past.pop();
    if (earlier) adjudication.change({ spans: earlier });
  }
  function answersTo(line: Line): VNode[] | undefined {
    if (disputeAt(line) < 0) return undefined;
    return rows.map(({ name, content }, row) => (
      <span key={row} class="role-answer">
        {name}: <b>{roleName(roleOf(line, content.spans, labels) ?? "none")}</b>
      </span>
    ));
  }

  const taking = rows.map(({ key, name, content }) => ({
    key,
    does: name,
    run: () => editing.take(rolesOf(lines, content.spans, labels)),
  }));
  const toggle = { key: "x", does: showsAll ? "Lines that differ" : "All lines", run: () => setShowsAll(!showsAll) };
  const place = Math.max(0, editing.current ? disputeAt(editing.current) : 0);
  return (
    <CaseFrame
      adjudication={adjudication}
      place={place}
      labelsInDispute={disputes[place]?.options.flat().map(({ label }) => label) ?? []}
      decidingKeys={[...taking, ...editing.keys]}
      viewKeys={[
        ...(disputes.length ? [toggle] : []),
        ...(mayDecide ? [{ key: "u", does: "Undo", run: undo }] : []),
        view.keys.zoom,
      ]}
      help={HELP}
      saveText={undecided.length ? `${plural(undecided.length, "line")} still to decide` : "Save the roles as gold"}
      onSave={save}
      sidePanel={
        mayDecide ? (
          <div class="labels">
            {disputes.length > 0 && (
              <section aria-label="Answers">
                <h2>Take the roles of</h2>
                {taking.map((each, row) => (
                  <ShortcutButton key={row} of={each} />
                ))}
              </section>
            )}
            <RoleButtons editing={editing} />
          </div>
        ) : (
          <p class="labels muted">Only admins decide. The lines show what is agreed or settled.</p>
        )
      }
    >
      <RoleEditor page={page} editing={editing} zoomed={view.zoomed} remark={answersTo}>
        {disputes.length > 0 && (
          <p class="muted">
            The answers differ on {differing.length} of {plural(lines.length, "line")}.
          </p>
        )}
      </RoleEditor>
    </CaseFrame>
  );
}
