import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { CaseList, Dispute, Project } from "../api/types";
import { capital, count, plural } from "../format";
import { RuleText } from "../guidelines/Rules";
import { kindOf } from "../kinds/registry";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Field, Form } from "../ui/forms";
import { HiddenAnswers } from "../ui/HiddenAnswers";
import { Pager } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { CASE_FILTERS, caseAddress, type CaseFilter, useCaseFilter } from "./caseFilters";
import { CaseLink } from "./CaseLink";

const POLL_MS = 15_000;

interface Props {
  project: Project;
  list: CaseList;
}

function SettleInBulk({ project, list, onSettled }: Props & { onSettled: (pages: number) => void }): VNode {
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
      {list.disputants.length > 0 && <button onClick={() => setChoosing(true)}>Take one person’s answers…</button>}
      {list.majorities > 0 && (
        <ActionButton onClick={() => settle()}>Settle {count(list.majorities)} by majority</ActionButton>
      )}
      {choosing && (
        <Dialog title="Take one person’s answers as right" onClose={() => setChoosing(false)}>
          <Form submit="Settle their pages" onSubmit={({ number }) => settle(number("member"))}>
            <Field
              label="Whose"
              hint="Their answer becomes the gold on every disputed page that they answered. Use this for an expert, or for finished work that you imported. You can undo it under Activity."
            >
              <select name="member" required>
                <option value="">Choose…</option>
                {list.disputants.map(({ member, name, pages }) => (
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

function DisputedRules({ project, list }: Props): VNode {
  return (
    <section class="card" aria-label="Rules">
      <h2>
        Rules behind the disputes{" "}
        <small>Many ambiguous cases suggest that a rule needs rewriting. Many mistakes suggest more practice.</small>
      </h2>
      <Table
        rows={list.rules}
        columns={[
          {
            heading: "Rule",
            cell: ({ rule }) =>
              rule ? <RuleText rule={rule} scheme={project} /> : <span class="muted">No rule cited</span>,
          },
          { heading: "Disputes", cell: ({ disputes }) => count(disputes) },
          { heading: "Ambiguous", cell: ({ ambiguous }) => count(ambiguous) },
          { heading: "Mistakes", cell: ({ mistakes }) => count(mistakes) },
        ]}
      />
    </section>
  );
}

function offeredKinds(project: Project, counts: Record<string, number>, chosen?: Dispute["kind"]): Dispute["kind"][] {
  const { disputeKinds, rareDisputeKinds = [] } = kindOf(project).agreement;
  return [...disputeKinds, ...rareDisputeKinds.filter((kind) => kind === chosen || counts[kind])];
}

/** What people answered or, where that is too much for a list, how many disputes of each kind there are. */
function tagsOf({ labels, hidden, disputes }: CaseList["cases"][number], project: Project): string[] {
  if (labels.length || hidden) return labels;
  const kinds = offeredKinds(project, disputes).filter((kind) => disputes[kind]);
  return kinds.map((kind) => `${disputes[kind]} ${kind}`);
}

function Cases({ project, list, filter }: Props & { filter: CaseFilter }): VNode {
  return (
    <ul class="entries">
      {list.cases.map((each) => (
        <CaseLink key={each.item} of={each} project={project} page={each.page} filter={filter}>
          <small>{each.annotators.join(", ")}</small>
          <span class="row tags">
            {each.standing === "stale" && <span class="tag queued">stale</span>}
            {each.changed_spans > 0 && (
              <span class="tag queued">text corrected in {plural(each.changed_spans, "span")}</span>
            )}
            {each.known && <span class="tag done">known answer</span>}
            {tagsOf(each, project).map((words) => (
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

/** Most projects never have a corrected span, so that filter is offered only when it lists something. */
function offeredFilters(counts: Record<string, number>, chosen: CaseFilter): CaseFilter[] {
  const filters = Object.keys(CASE_FILTERS) as CaseFilter[];
  return filters.filter((each) => each !== "text-changed" || each === chosen || counts[each]);
}

function FilteredCases({ project, filter }: { project: Project; filter: CaseFilter }): VNode {
  const { route } = useLocation();
  const [{ kind, offset }, setView] = useState<{ kind?: Dispute["kind"]; offset: number }>({ offset: 0 });
  const [settled, setSettled] = useState("");
  const [blind, setBlind] = useState(true);
  const params = { path: { project_id: project.id }, query: { shelf: filter, kind, offset, blind } };
  const found = useQuery(apiQuery("/api/projects/{project_id}/cases/", { params, pollMs: POLL_MS }));
  const { disputeKinds } = kindOf(project).agreement;
  const deciding = filter === "open" && project.my_role === "admin";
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
      {(list) => (
        <>
          <Switch
            name="Pages"
            options={offeredFilters(list.shelves, filter).map((each) => [
              each,
              counted(CASE_FILTERS[each].name, list.shelves[each]),
            ])}
            value={filter}
            onChange={(chosen) => route(caseAddress(project.id, chosen), true)}
          />
          {settled && (
            <p class="notice good" role="status">
              {settled}
            </p>
          )}
          {list.shelves[filter] ? (
            <section class="card" aria-label={CASE_FILTERS[filter].name}>
              <div class="heading">
                {filter === "open" && disputeKinds.length > 1 ? (
                  <div>
                    <Switch<Dispute["kind"] | "">
                      name="Kind of dispute"
                      options={[
                        ["", "All kinds"],
                        ...offeredKinds(project, list.open_disputes, kind).map((each): [Dispute["kind"], VNode] => [
                          each,
                          counted(capital(each), list.open_disputes[each]),
                        ]),
                      ]}
                      value={kind ?? ""}
                      onChange={(chosen) => setView({ kind: chosen || undefined, offset: 0 })}
                    />
                  </div>
                ) : (
                  <p class="muted">{CASE_FILTERS[filter].about}</p>
                )}
                {deciding && <SettleInBulk project={project} list={list} onSettled={onSettled} />}
                {deciding && list.cases[0] && (
                  <a class="button primary" href={caseAddress(project.id, filter, list.cases[0].item)}>
                    Start deciding
                  </a>
                )}
              </div>
              <HiddenAnswers count={list.cases.filter(({ hidden }) => hidden).length} onShow={() => setBlind(false)} />
              <Cases project={project} list={list} filter={filter} />
              <Pager offset={offset} total={list.total} onChange={(to) => setView({ kind, offset: to })} />
            </section>
          ) : (
            <Empty title={CASE_FILTERS[filter].empty}>
              <p>
                {filter === "open" && "A page comes here when its annotators disagree."}
                {filter === "known" && CASE_FILTERS.known.about}
              </p>
            </Empty>
          )}
          {list.rules.length > 0 && (filter === "open" || filter === "decided") && (
            <DisputedRules project={project} list={list} />
          )}
        </>
      )}
    </Loaded>
  );
}

export function AdjudicationTab({ project }: { project: Project }): VNode {
  const filter = useCaseFilter();
  return <FilteredCases key={filter} project={project} filter={filter} />;
}
