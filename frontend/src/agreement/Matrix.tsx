import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CaseLink } from "../adjudication/CaseLink";
import { apiQuery } from "../api/queries";
import { ONLY_WHEN_ASKED } from "../api/queryClient";
import type { AgreementReport, Dispute, Project } from "../api/types";
import { count, plural } from "../format";
import { kindOf } from "../kinds/registry";
import { Dialog } from "../ui/Dialog";
import { HiddenAnswers } from "../ui/HiddenAnswers";
import { Pager } from "../ui/Pager";
import { Loaded } from "../ui/states";
import type { Question } from "./Filters";

type Cell = AgreementReport["confusion"][number];

interface Props {
  project: Project;
  report: AgreementReport;
  question: Question;
}

const NONE = "no span";
const MOST_LISTED = 30;

const cellName = ({ first, second, edges_differ }: Cell): string =>
  `${first || NONE} and ${second || NONE}${edges_differ ? ", with other edges" : ""}`;

function disputeKindOf({ first, second, edges_differ }: Cell): Dispute["kind"] {
  if (edges_differ) return "boundary";
  return first && second ? "label" : "missed";
}

/** The server's order, so that the cells of three or more people lie in one triangle. "No span" comes last. */
function byCodePoint(a: string, b: string): number {
  if (!a) return 1;
  if (!b) return -1;
  return a > b ? 1 : -1;
}

function CellPages({ project, question, cell }: Omit<Props, "report"> & { cell: Cell }): VNode {
  const [offset, setOffset] = useState(0);
  const [blind, setBlind] = useState(true);
  const { first, second, edges_differ } = cell;
  const kind = disputeKindOf(cell);
  const params = {
    path: { project_id: project.id },
    query: { ...question, first, second, edges_differ, offset, blind },
  };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/agreement/pages/", { params }),
    meta: ONLY_WHEN_ASKED,
  });
  return (
    <Loaded from={found}>
      {({ pages, total, hidden }) => (
        <>
          <HiddenAnswers count={hidden} onShow={() => setBlind(false)} />
          <ul class="entries">
            {pages.map(({ page, count: times, ...of }) => (
              <CaseLink key={of.item} of={of} project={project} page={page} about={{ label: first || second, kind }}>
                {kindOf(project).agreement.byParts && <small>{plural(times, "time")}</small>}
              </CaseLink>
            ))}
          </ul>
          <Pager offset={offset} total={total} onChange={setOffset} />
        </>
      )}
    </Loaded>
  );
}

/** For a kind with too many categories for a matrix. */
export function CommonestConfusions({ project, report, question }: Props): VNode {
  const [opened, open] = useState<Cell>();
  const { confusion, people } = report;
  const commonest = confusion.toSorted((a, b) => b.count - a.count).slice(0, MOST_LISTED);
  return (
    <section class="card" aria-label="Confusion">
      <h2>
        Commonest differences{" "}
        <small>
          {people.length === 2 && `First ${people[0]}’s, and then ${people[1]}’s. `}Click one to see its pages.
        </small>
      </h2>
      <div class="row">
        {commonest.map((cell) => (
          <button key={cellName(cell)} onClick={() => open(cell)}>
            <bdi class="difference">{cell.first}</bdi> <span class="muted">and</span>{" "}
            <bdi class="difference">{cell.second}</bdi> <span class="tag">{count(cell.count)}</span>
          </button>
        ))}
      </div>
      {opened && (
        <Dialog title={cellName(opened)} onClose={() => open(undefined)}>
          <CellPages project={project} question={question} cell={opened} />
        </Dialog>
      )}
    </section>
  );
}

export function Matrix({ project, report, question }: Props): VNode {
  const [opened, open] = useState<Cell>();
  const { confusion, people } = report;
  const names = [...new Set(confusion.flatMap(({ first, second }) => [first, second]))].sort(byCodePoint);
  const agrees = (cell: Cell): boolean => cell.first === cell.second && !cell.edges_differ;
  const most = Math.max(1, ...confusion.filter((cell) => !agrees(cell)).map((cell) => cell.count));
  return (
    <section class="card" aria-label="Confusion">
      <h2>
        Confusion{" "}
        <small>
          {people.length === 2 ? `Rows are ${people[0]}’s, and columns ${people[1]}’s.` : "Over all pairs of people."}{" "}
          Click a cell to see its pages.
        </small>
      </h2>
      <table class="matrix" data-crowded={names.length > 7}>
        <thead>
          <tr>
            <td />
            {names.map((name) => (
              <th key={name}>
                <span>{name || NONE}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((row) => (
            <tr key={row}>
              <th scope="row">{row || NONE}</th>
              {names.map((column) => (
                <td key={column}>
                  {confusion
                    .filter(({ first, second }) => first === row && second === column)
                    .map((cell) => (
                      <button
                        key={cell.edges_differ}
                        aria-label={`${cellName(cell)}: ${cell.count}`}
                        data-agrees={agrees(cell)}
                        style={{ "--heat": `${12 + (38 * cell.count) / most}%` }}
                        onClick={() => open(cell)}
                      >
                        {count(cell.count)} {cell.edges_differ && <small>edges</small>}
                      </button>
                    ))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {confusion.some((cell) => cell.edges_differ) && (
        <small>“Edges” counts spans that overlap, but start or end elsewhere.</small>
      )}
      {opened && (
        <Dialog title={cellName(opened)} onClose={() => open(undefined)}>
          <CellPages project={project} question={question} cell={opened} />
        </Dialog>
      )}
    </section>
  );
}
