import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Evaluation, NetworkReport, NetworkState } from "../api/types";
import { capital, count } from "../format";
import { siteUrl } from "../paths";
import { ActionButton, Field } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { useUrlParams } from "../ui/urlParams";
import { MainCharacters, MainTies, type NameOf, Overlaps } from "./NetworkTables";
import { pollMs } from "./polling";
import { inEvaluation } from "./scores";

const ROUTE = "/api/evaluations/{evaluation_id}/networks/{gold}/";
const POLL_MS = 1000;
const WINDOWS = ["sentence", "page", "chapter"] as const;

interface ReportProps {
  report: NetworkReport;
  nameOf: NameOf;
}

function AllDocuments({ report, nameOf }: ReportProps): VNode | null {
  if (!report.overlaps.length) return null;
  const several = report.document_count > 1;
  return (
    <section class="card" aria-label="Overlap">
      <h2>
        What each source keeps of <bdi>{nameOf(report.sources[0]!.id)}</bdi>’s {several ? "networks" : "network"}{" "}
        {several && <small>Added up over {count(report.document_count)} documents.</small>}
      </h2>
      <Overlaps rows={report.overlaps} documents={report.document_count} nameOf={nameOf} />
      <small>
        A tie joins two characters who are named in one {report.window}. The main characters of a document are the ten
        with the heaviest ties. The last four columns count all characters, main or not.
      </small>
    </section>
  );
}

function OneDocument({ report, nameOf }: ReportProps): VNode {
  const [, setUrlParams] = useUrlParams();
  const { document: book, documents, document_count: all, window } = report;
  return (
    <>
      {all > 1 && (
        <section class="card" aria-label="One document">
          <label class="row">
            <h2>In one document</h2>
            <select value={book.name} onChange={(event) => setUrlParams({ document: event.currentTarget.value })}>
              {documents.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
            {all > documents.length && <small>These {documents.length} have the most mentions.</small>}
          </label>
          {book.overlaps.length > 0 && <Overlaps rows={book.overlaps} documents={1} nameOf={nameOf} />}
        </section>
      )}
      <section class="card" aria-label="Main characters">
        <h2>
          Main characters{" "}
          <small>Ranked by the weight of all their ties, and then by mentions. Ranks up to 10 are bold.</small>
        </h2>
        {book.characters.length ? (
          <MainCharacters book={book} nameOf={nameOf} />
        ) : (
          <p class="muted">Nobody is named.</p>
        )}
      </section>
      <section class="card" aria-label="Main ties">
        <h2>
          Main ties <small>Ranked by the number of {window}s that name both, which is a tie’s weight.</small>
        </h2>
        {book.ties.length ? (
          <MainTies book={book} window={window} nameOf={nameOf} />
        ) : (
          <p class="muted">No {window} names two characters.</p>
        )}
      </section>
    </>
  );
}

function SourcesUsed({ report }: { report: NetworkReport }): VNode {
  return (
    <section class="card" aria-label="Spans used">
      <h2>
        Spans used{" "}
        <small>
          Spans with no link are grouped by their names, by machine, so some merges and splits are its mistakes.
        </small>
      </h2>
      <Table
        rows={report.sources.filter(({ refusal }) => !refusal)}
        columns={[
          { heading: "Source", cell: ({ name }) => <bdi>{name}</bdi> },
          { heading: "Labels", words: true, cell: ({ labels }) => labels.join(", ") },
          { heading: "Spans", cell: ({ spans }) => count(spans) },
          { heading: "With a link", cell: ({ linked }) => count(linked) },
          { heading: "Pronouns and descriptions left out", cell: ({ left_out }) => count(left_out) },
        ]}
      />
    </section>
  );
}

function Report({ report }: { report: NetworkReport }): VNode {
  const nameOf: NameOf = (source) => report.sources.find(({ id }) => id === source)!.name;
  const refused = report.sources.filter(({ refusal }) => refusal);
  return (
    <>
      {refused.map(({ id, name, refusal }) => (
        <p key={id} class="notice warning">
          {name} is left out. {refusal}
        </p>
      ))}
      <AllDocuments report={report} nameOf={nameOf} />
      <OneDocument report={report} nameOf={nameOf} />
      <SourcesUsed report={report} />
    </>
  );
}

function Networks({ evaluation, gold }: { evaluation: Evaluation; gold: number }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const path = { evaluation_id: evaluation.id, gold };
  const query = { window: WINDOWS.find((each) => each === urlParams.window), document: urlParams.document };
  const ready = evaluation.sources.filter((source) => source.ready);
  const ask = (): Promise<unknown> => call(api.POST(ROUTE, { params: { path } }));
  const found = useQuery<NetworkState>({
    queryKey: [ROUTE, path, query, ready.map(({ id }) => id)],
    async queryFn() {
      const load = () => call(api.GET(ROUTE, { params: { path, query } }));
      const state = await load();
      return state.job ? state : ask().then(load);
    },
    refetchInterval: ({ state: { data } }) => (data?.job && isUnderWay(data.job) ? POLL_MS : false),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded from={found}>
      {({ job, report }) =>
        report ? (
          <div class="report" aria-busy={found.isPlaceholderData}>
            {report.windows.length > 1 && (
              <div class="row">
                Tie characters who share a
                <Switch
                  name="Window"
                  options={report.windows.map((each) => [each, capital(each)])}
                  value={report.window}
                  onChange={(window) => setUrlParams({ window })}
                />
              </div>
            )}
            <Report report={report} />
          </div>
        ) : (
          job && (
            <div class="stoppable">
              <JobLine job={job} />
              {!isUnderWay(job) && <ActionButton onClick={() => ask().then(refresh)}>Try again</ActionButton>}
            </div>
          )
        )
      }
    </Loaded>
  );
}

function AgainstGold({ evaluation }: { evaluation: Evaluation }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const golds = evaluation.sources.filter(({ part, ready }) => part === "gold" && ready);
  const gold = golds.find(({ id }) => String(id) === urlParams.gold) ?? golds[0];
  return (
    <>
      <header class="heading">
        <div>
          <a class="back-link" href={siteUrl(`evaluations/${evaluation.id}`)}>
            ‹ {evaluation.name}
          </a>
          <h1>Networks</h1>
        </div>
        {golds.length > 1 && (
          <Field label="Compare with the gold standard">
            <select value={gold?.id} onChange={(event) => setUrlParams({ gold: event.currentTarget.value })}>
              {golds.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        )}
      </header>
      {gold ? (
        <Networks key={gold.id} evaluation={evaluation} gold={gold.id} />
      ) : (
        <Empty title="This evaluation has no gold standard yet" />
      )}
    </>
  );
}

export function NetworksScreen({ id }: { id: number }): VNode {
  const found = useQuery(apiQuery("/api/evaluations/{evaluation_id}/", { ...inEvaluation(id), pollMs }));
  return (
    <Shell title={found.data?.name ?? "Evaluation"}>
      <Loaded from={found}>{(evaluation) => <AgainstGold evaluation={evaluation} />}</Loaded>
    </Shell>
  );
}
