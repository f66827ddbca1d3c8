import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { messageOf } from "../../../api/errors";
import { apiQuery, refreshProject } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { Project, Schemas } from "../../../api/types";
import { HiddenAnswers } from "../../../ui/HiddenAnswers";
import { isUnderWay } from "../../../ui/JobLine";
import { KeyHelp, useShortcuts } from "../../../ui/keys";
import { Empty, Loaded, Loading, Problem } from "../../../ui/states";
import { Switch } from "../../../ui/Switch";
import { type UrlParams, useUrlParams } from "../../../ui/urlParams";
import { CORRECTION_KEYS, LastCorrection } from "./Corrections";
import { DecadesView } from "./DecadesView";
import { Filters } from "./Filters";
import { IndexSummary } from "./IndexSummary";
import { ListView } from "./ListView";
import { NameCard } from "./NameCard";
import { NetworkView } from "./NetworkView";
import type { Scope } from "./scope";
import { type Measure, MEASURE_NAMES, SOURCE_CHOICES, type Sources } from "./wording";

const STATE = "/api/projects/{project_id}/names/index/";
const UPDATING_POLL_MS = 700;
const TAGGING_POLL_MS = 2000;
const IDLE_POLL_MS = 30_000;
const VIEWS: [string, string][] = [
  ["list", "Names"],
  ["decades", "By decade"],
  ["network", "Network"],
];

type IndexState = Schemas["IndexState"];

function pollMs({ updating, tagging }: IndexState): number {
  if (updating && isUnderWay(updating)) return UPDATING_POLL_MS;
  return tagging.some(isUnderWay) ? TAGGING_POLL_MS : IDLE_POLL_MS;
}

function scopeOf(project: Project, state: IndexState, params: UrlParams): Scope {
  const { sources = "", by = "" } = params;
  const usual = params.view === "decades" && state.has_poems ? "poems" : "mentions";
  return {
    project,
    state,
    where: {
      blind: true,
      sources: sources in SOURCE_CHOICES ? (sources as Sources) : "all",
      book: Number(params.book) || undefined,
    },
    which: {
      q: params.view === "network" ? "" : (params.q ?? ""),
      label: Number(params.label) || undefined,
      phrases: Boolean(params.phrases),
    },
    by: by in MEASURE_NAMES ? (by as Measure) : usual,
  };
}

function Views({ project, state }: { project: Project; state: IndexState }): VNode {
  const [params, setParams] = useUrlParams();
  const [correction, setCorrection] = useState<Schemas["OperationInfo"] | null>(null);
  const [showsKeys, setShowsKeys] = useState(false);
  const scope = scopeOf(project, state, params);
  const view = VIEWS.find(([each]) => each === params.view)?.[0] ?? "list";
  const viewKeys = VIEWS.map(([each, does], at) => ({ key: `${at + 1}`, does, run: () => setParams({ view: each }) }));
  useShortcuts([...viewKeys, { key: "?", does: "Keys", run: () => setShowsKeys(true) }]);

  const open = (name: number | null): void => setParams({ name: name ? String(name) : "" });
  const card = (name: number): VNode => (
    <NameCard key={name} scope={scope} id={name} onOpen={open} onCorrected={setCorrection} />
  );
  const shared = { scope, chosen: Number(params.name) || null, onOpen: open, card };
  const listedKeys = [...viewKeys, ...(project.my_role === "admin" ? CORRECTION_KEYS : [])];
  return (
    <>
      <Switch name="View" options={VIEWS} value={view} onChange={(chosen) => setParams({ view: chosen })} />
      <Filters
        scope={scope}
        isForNetwork={view === "network"}
        onChange={(changes) => setParams({ from: "", ...changes })}
      />
      {correction && (
        <LastCorrection project={project.id} operation={correction} onUndone={() => setCorrection(null)} />
      )}
      {view === "list" && <ListView {...shared} />}
      {view === "network" && <NetworkView {...shared} />}
      {view === "decades" && (
        <DecadesView
          scope={scope}
          onOpen={(name) => setParams({ view: "", by: scope.by, name: String(name), part: "decade" })}
        />
      )}
      {showsKeys && <KeyHelp shortcuts={listedKeys} hint="" onClose={() => setShowsKeys(false)} />}
    </>
  );
}

function NoNames({ state }: { state: IndexState }): VNode {
  if (state.updating && isUnderWay(state.updating)) return <Loading what="Building the index" />;
  if (state.tagging.some(isUnderWay)) {
    return (
      <Empty title="The model is reading">
        <p>Each book’s names appear here as soon as it is done. You can leave this page meanwhile.</p>
      </Empty>
    );
  }
  return (
    <Empty title="No names yet">
      <p>
        Names appear here as people mark them, or once an admin has had a model tag the books or imported its output.
      </p>
    </Empty>
  );
}

export function NamesTab({ project }: { project: Project }): VNode {
  const { id } = project;
  const found = useQuery({ ...apiQuery(STATE, { ...inProject(id), pollMs }), refetchOnWindowFocus: true });
  const [problem, setProblem] = useState("");
  // Left alone, the index follows changes only after a pause. If this fails, so does the query, which says why.
  useEffect(() => void call(api.POST(STATE, inProject(id))).then(refresh, () => undefined), [id]);
  // Tagging may have given the project labels.
  useEffect(refreshProject, [found.data?.changed_at]);
  function showHidden(): void {
    const params = { path: { project_id: id }, query: { blind: false, limit: 1 } };
    call(api.GET("/api/projects/{project_id}/names/", { params })).then(refresh, (error) =>
      setProblem(messageOf(error)),
    );
  }
  return (
    <Loaded from={found}>
      {(state) => (
        <>
          <IndexSummary project={project} state={state} />
          <HiddenAnswers count={state.hidden_pages} onShow={showHidden} />
          <Problem message={state.hidden_pages ? problem : ""} />
          {state.books.length ? <Views project={project} state={state} /> : <NoNames state={state} />}
        </>
      )}
    </Loaded>
  );
}
