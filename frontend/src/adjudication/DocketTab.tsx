import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Dispute, Docket, Project } from "../api/types";
import { capital, count, plural } from "../format";
import { RuleText } from "../guidelines/Rules";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Field, Form } from "../ui/forms";
import { HiddenAnswers } from "../ui/HiddenAnswers";
import { Pager } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { CaseLink } from "./CaseLink";
import { address, type Shelf, SHELVES, useShelf } from "./shelves";

const POLL_MS = 15_000;
const KINDS: Dispute["kind"][] = ["missed", "boundary", "label"];

interface Props {
  project: Project;
  docket: Docket;
}

function Settling({ project, docket, onSettled }: Props & { onSettled: (pages: number) => void }): VNode {
  const [choosing, setChoosing] = useState(false);
  async function settle(member?: number): Promise<void> {
    const { pages } = await call(
      api.POST("/api/projects/{project_id}/cases/settle/", { ...inProject(project.id), body: { member } }),
    );
    setChoosing(false);
    onSettled(pages);
  }
  return (
    <>
      {docket.disputants.length > 0 && <button onClick={() => setChoosing(true)}>Take one person’s answers…</button>}
      {docket.majorities > 0 && (
        <ActionButton onClick={() => settle()}>Settle {count(docket.majorities)} by majority</ActionButton>
      )}
      {choosing && (
        <Dialog title="Take one person’s answers as right" onClose={() => setChoosing(false)}>
          <Form submit="Settle their pages" onSubmit={({ number }) => settle(number("member"))}>
            <Field
              label="Whose"
              hint="On every disputed page that they answered. For an expert, or a settled version that you imported. You can undo it under Activity."
            >
              <select name="member" required>
                <option value="">Choose…</option>
                {docket.disputants.map(({ member, name, pages }) => (
                  <option key={member} value={member}>
                    {name}: {plural(pages, "page")}
                  </option>
                ))}
              </select>
            </Field>
          </Form>
        </Dialog>
      )}
    </>
  );
}

function DisputedRules({ project, docket }: Props): VNode {
  return (
    <section class="card" aria-label="Rules">
      <h2>
        Rules behind the disputes <small>Ambiguous cases call for a better rule; mistakes, for practice.</small>
      </h2>
      <Table
        rows={docket.rules}
        columns={[
          {
            heading: "Rule",
            cell: ({ rule }) =>
              rule ? <RuleText rule={rule} labels={project.labels} /> : <span class="muted">No rule cited</span>,
          },
          { heading: "Disputes", cell: ({ disputes }) => count(disputes) },
          { heading: "Ambiguous", cell: ({ ambiguous }) => count(ambiguous) },
          { heading: "Mistakes", cell: ({ mistakes }) => count(mistakes) },
        ]}
      />
    </section>
  );
}

function Cases({ project, docket, shelf }: Props & { shelf: Shelf }): VNode {
  return (
    <ul class="entries">
      {docket.cases.map(({ page, standing, known, annotators, labels, hidden, disputes, ...of }) => (
        <CaseLink key={of.item} of={of} project={project} page={page} shelf={shelf}>
          <small>{annotators.join(", ")}</small>
          <span class="row tags">
            {standing === "stale" && <span class="tag queued">stale</span>}
            {known && <span class="tag done">known answer</span>}
            {(labels.length || hidden
              ? labels
              : KINDS.flatMap((kind) => (disputes[kind] ? `${disputes[kind]} ${kind}` : []))
            ).map((words) => (
              <span key={words} class="tag">
                {words}
              </span>
            ))}
          </span>
        </CaseLink>
      ))}
    </ul>
  );
}

function OnShelf({ project, shelf }: { project: Project; shelf: Shelf }): VNode {
  const { route } = useLocation();
  const [{ kind, offset }, setView] = useState<{ kind?: Dispute["kind"]; offset: number }>({ offset: 0 });
  const [settled, setSettled] = useState("");
  const [blind, setBlind] = useState(true);
  const params = { path: { project_id: project.id }, query: { shelf, kind, offset, blind } };
  const found = useQuery(apiQuery("/api/projects/{project_id}/cases/", { params, pollMs: POLL_MS }));
  const deciding = shelf === "open" && project.my_role === "admin";
  function onSettled(pages: number): void {
    setSettled(`Settled: ${plural(pages, "page")}. You can undo this under Activity.`);
    setView({ kind, offset: 0 });
    refresh();
  }
  const counted = (name: string, number = 0): VNode => (
    <>
      {name} <small>{count(number)}</small>
    </>
  );
  return (
    <Loaded from={found}>
      {(docket) => (
        <>
          <Switch
            name="Pages"
            options={(Object.keys(SHELVES) as Shelf[]).map((each) => [
              each,
              counted(SHELVES[each].name, docket.shelves[each]),
            ])}
            value={shelf}
            onChange={(chosen) => route(address(project.id, chosen), true)}
          />
          {settled && (
            <p class="notice good" role="status">
              {settled}
            </p>
          )}
          {docket.shelves[shelf] ? (
            <section class="card" aria-label={SHELVES[shelf].name}>
              <div class="heading">
                {shelf === "open" && project.kind === "span" ? (
                  <div>
                    <Switch<Dispute["kind"] | "">
                      name="Kind of dispute"
                      options={[
                        ["", "All kinds"],
                        ...KINDS.map((each): [Dispute["kind"], VNode] => [
                          each,
                          counted(capital(each), docket.open_disputes[each]),
                        ]),
                      ]}
                      value={kind ?? ""}
                      onChange={(chosen) => setView({ kind: chosen || undefined, offset: 0 })}
                    />
                  </div>
                ) : (
                  <p class="muted">{SHELVES[shelf].about}</p>
                )}
                {deciding && <Settling project={project} docket={docket} onSettled={onSettled} />}
                {deciding && docket.cases[0] && (
                  <a class="button primary" href={address(project.id, shelf, docket.cases[0].item)}>
                    Start deciding
                  </a>
                )}
              </div>
              <HiddenAnswers
                count={docket.cases.filter(({ hidden }) => hidden).length}
                onShow={() => setBlind(false)}
              />
              <Cases project={project} docket={docket} shelf={shelf} />
              <Pager offset={offset} total={docket.total} onChange={(to) => setView({ kind, offset: to })} />
            </section>
          ) : (
            <Empty title={SHELVES[shelf].empty}>
              <p>
                {shelf === "open"
                  ? "A page comes here when its annotators differ."
                  : shelf === "known" && SHELVES.known.about}
              </p>
            </Empty>
          )}
          {docket.rules.length > 0 && (shelf === "open" || shelf === "decided") && (
            <DisputedRules project={project} docket={docket} />
          )}
        </>
      )}
    </Loaded>
  );
}

export function DocketTab({ project }: { project: Project }): VNode {
  const shelf = useShelf();
  return <OnShelf key={shelf} project={project} shelf={shelf} />;
}
