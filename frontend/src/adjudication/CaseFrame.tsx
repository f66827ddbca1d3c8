import type { ComponentChildren, VNode } from "preact";
import { useLocation } from "preact-iso";
import type { Case, Citation } from "../api/types";
import { when } from "../format";
import { GuidelinesDialog } from "../guidelines/GuidelinesDialog";
import { PageFooter } from "../pages/Credit";
import { PageCaption } from "../pages/PageViewer";
import { siteUrl } from "../paths";
import { dropFocus } from "../ui/focus";
import { useOneGesturePerPage } from "../ui/gestures";
import { KeyHelp, type Shortcut, ShortcutButton, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Problem } from "../ui/states";
import { Toast } from "../ui/Toast";
import { caseAddress } from "./caseFilters";
import { CiteDialog, SendBackDialog } from "./dialogs";
import type { AdjudicationState } from "./useAdjudication";

const STATUSES: Record<Case["standing"], [words: string, style: string]> = {
  disputed: ["disputed", "failed"],
  stale: ["stale: an answer has changed", "queued"],
  waiting: ["someone has yet to answer", "queued"],
  decided: ["decided", "done"],
  agreed: ["agreed", "done"],
  single: ["one answer", ""],
};

interface Props {
  adjudication: AdjudicationState;
  /** The index of the dispute that a cited rule is for. */
  place: number;
  /** Their rules are offered first. */
  labelsInDispute: (number | null)[];
  /** Keys that change the decision. Of two with one key, the first counts. */
  decidingKeys: Shortcut[];
  /** Keys that only change the view. */
  viewKeys: Shortcut[];
  /** Those of the deciding keys that the help lists. */
  listedKeys?: Shortcut[];
  help: string;
  saveText: string;
  onSave: () => void;
  sidePanel: ComponentChildren;
  children: ComponentChildren;
}

function Remarks({ caseInfo }: { caseInfo: Case }): VNode {
  const { versions, gold } = caseInfo;
  const remarks = versions.flatMap(({ annotator, comment, sent_back }) => [
    ...(comment ? [[annotator, comment]] : []),
    ...(sent_back ? [[`Sent back to ${annotator}`, sent_back]] : []),
  ]);
  return (
    <div class="remarks stack">
      {remarks.map(([who, words]) => (
        <small key={who}>
          <b>{who}:</b> <q dir="auto">{words}</q>
        </small>
      ))}
      {gold && (
        <small>
          Decided by {gold.method === "majority" ? "the majority" : gold.decided_by}
          {gold.method === "one-person" && ", who took one person’s answers"}, {when(gold.created_at)}.
          {gold.rules.length > 0 && ` It cites ${gold.rules.length > 1 ? "rules" : "rule"} ${gold.rules.join(", ")}.`}
        </small>
      )}
    </div>
  );
}

function SaveState({ adjudication, onSave }: { adjudication: AdjudicationState; onSave: () => void }): VNode | null {
  const { saving, outdated, restored, reopened } = adjudication;
  if (saving.error && outdated)
    return (
      <p class="notice problem" role="alert">
        <span>{saving.error.message} Your unsaved decision is kept.</span>
        <button onClick={adjudication.reload}>Reload</button>
      </p>
    );
  if (saving.error) return <Problem message={saving.error.message} retry={onSave} />;
  if (!restored) return null;
  return (
    <p class="notice warning" role="status">
      <span>
        {reopened
          ? "The text has been corrected since you began. Your unsaved spans, line roles and cited rules were reset, so choose them again."
          : "This is your unsaved decision."}
      </span>
      <button class="link" onClick={adjudication.discard}>
        Discard
      </button>
    </p>
  );
}

/** The top bar, the citing of rules, the saving and the dialogs that go round every kind's adjudication view. */
export function CaseFrame({ adjudication, place, ...props }: Props): VNode {
  const { project, caseInfo, decision, change, dialog, setDialog, mayDecide } = adjudication;
  const citation = decision.citations[place]!;
  const cite = (changes: Partial<Citation>): void =>
    change({ citations: decision.citations.with(place, { ...citation, ...changes }) });
  const cause = (key: string, does: string): Shortcut & { on: boolean } => {
    const on = citation.cause === does.toLowerCase();
    return { key, does, on, run: () => cite({ cause: on ? "" : does.toLowerCase() }) };
  };
  const annotating = [
    {
      key: "c",
      does: citation.rule ? `Rule ${citation.rule}` : "Cite a rule",
      on: Boolean(citation.rule),
      run: () => setDialog("cite"),
    },
    { key: "=", does: "Known answer", on: decision.known, run: () => change({ known: !decision.known }) },
    ...(caseInfo.disputes.length ? [cause("h", "Ambiguous"), cause("/", "Mistake")] : []),
  ];
  const tools = [
    ...(mayDecide ? [{ key: "s", does: "Send back", run: () => setDialog("send") }] : []),
    { key: "PageDown", does: "Next page", run: adjudication.goOn },
    ...props.viewKeys,
    { key: ";", does: "Guidelines", run: () => setDialog("guidelines") },
    { key: "?", does: "Help", run: () => setDialog("help") },
  ];
  const save = { key: "Enter", does: "Save as gold", run: props.onSave };
  useShortcuts(mayDecide ? [save, ...annotating, ...tools, ...props.decidingKeys] : tools);
  useOneGesturePerPage(caseInfo.item);
  useTitle(`Adjudication · ${project.name}`);
  const fromModel = useLocation().query.back === "model";
  const close = (): void => setDialog(undefined);
  const [status, style] = STATUSES[caseInfo.standing];

  return (
    <div class="workbench">
      <header class="workbench-bar">
        <a
          class="back-link"
          href={fromModel ? siteUrl(`projects/${project.id}/model`) : caseAddress(project.id, adjudication.filter)}
        >
          ‹ {fromModel ? "Likely errors" : "Adjudication"}
        </a>
        <PageCaption page={caseInfo.page} />
        <span class={`tag ${style}`}>{status}</span>
      </header>
      <main class="workbench-body" data-case={caseInfo.item}>
        {props.children}
        <aside
          class="side-panel broad"
          aria-label="The decision"
          onMouseDown={(event) => event.target instanceof HTMLInputElement || dropFocus(event)}
        >
          {props.sidePanel}
          <Remarks caseInfo={caseInfo} />
          {mayDecide && (
            <>
              <div class="tools">
                {annotating.map((each) => (
                  <ShortcutButton key={each.key} of={each} pressed={each.on} />
                ))}
              </div>
              {decision.known && (
                <input
                  aria-label="Explanation for practice"
                  placeholder="Explain it, for those who practise"
                  maxLength={5000}
                  dir="auto"
                  value={decision.comment}
                  onInput={(event) => change({ comment: event.currentTarget.value })}
                  onKeyDown={(event) => event.key === "Enter" && !event.isComposing && props.onSave()}
                />
              )}
              <SaveState adjudication={adjudication} onSave={props.onSave} />
              <button class="primary finish" aria-busy={adjudication.saving.isPending} onClick={props.onSave}>
                {props.saveText} <kbd>Enter</kbd>
              </button>
            </>
          )}
          <div class="tools">
            {tools.map((tool) => (
              <ShortcutButton key={tool.key} of={tool} />
            ))}
          </div>
        </aside>
      </main>
      <PageFooter page={caseInfo.page} />
      <Toast message={adjudication.message} />
      {dialog === "cite" && (
        <CiteDialog
          adjudication={adjudication}
          labelsInDispute={props.labelsInDispute}
          disputeKind={adjudication.caseInfo.disputes[place]?.kind}
          onCite={(rule) => cite({ rule })}
        />
      )}
      {dialog === "send" && <SendBackDialog adjudication={adjudication} />}
      {dialog === "guidelines" && <GuidelinesDialog project={project} onClose={close} />}
      {dialog === "help" && (
        <KeyHelp
          shortcuts={mayDecide ? [save, ...annotating, ...(props.listedKeys ?? []), ...tools] : tools}
          hint={props.help}
          onClose={close}
        />
      )}
    </div>
  );
}
