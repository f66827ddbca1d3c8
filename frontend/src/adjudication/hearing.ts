import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { type Action, useAction } from "../api/hooks";
import type { Case, Citation, Project, Rule, Span } from "../api/types";
import { at } from "../paths";
import { useKept } from "../ui/kept";
import { useMessage } from "../ui/Toast";
import { address, type Shelf } from "./shelves";

export interface CaseProps {
  project: Project;
  rules: Rule[];
  matter: Case;
  shelf: Shelf;
  /** Changes with the page, its answers and its gold. */
  version: string;
  reload: () => void;
  reloadProject: () => void;
}

/** A decision in the making. */
export interface Ruling {
  label: number | null;
  spans?: Span[];
  /** The disputes in which a version was taken, even if it has no span. */
  taken?: number[];
  /** One for each dispute or, if there are none, one for the page. */
  citations: Citation[];
  known: boolean;
  comment: string;
}

/** What deciding a page label and deciding spans have in common. */
export interface Hearing extends CaseProps {
  mayDecide: boolean;
  ruling: Ruling;
  change: (changes: Partial<Ruling>) => void;
  message: string;
  say: (message: string) => void;
  dialog: "cite" | "send" | "guidelines" | "help" | undefined;
  setDialog: (dialog: Hearing["dialog"]) => void;
  saving: Action;
  save: (spans?: Span[]) => void;
  goOn: () => void;
}

function firstRuling({ versions, gold, disputes }: Case): Ruling {
  const rows = [...versions, ...(gold ? [gold] : [])];
  const proposed = disputes[0] ? disputes[0].proposal : 0;
  return {
    label: proposed === null ? null : rows[proposed]!.label,
    citations: disputes.length
      ? disputes.map(({ citation }) => citation)
      : [gold?.citation ?? { rule: null, cause: "" }],
    known: gold?.known ?? false,
    comment: gold?.comment ?? "",
  };
}

export function useHearing(props: CaseProps): Hearing {
  const { project, matter, shelf } = props;
  const { route, query } = useLocation();
  const [kept, keep] = useKept<Ruling>(`ruling/${project.id}/${props.version}`);
  const [dialog, setDialog] = useState<Hearing["dialog"]>();
  const [message, say] = useMessage();
  const saving = useAction();
  const ruling = kept ?? firstRuling(matter);
  const goOn = (): void =>
    route(query.back === "model" ? at(`projects/${project.id}/model`) : address(project.id, shelf, matter.next));

  async function send(spans: Span[]): Promise<void> {
    const citations = ruling.citations.map(({ rule, cause }, place) => ({
      dispute: matter.disputes.length ? place : null,
      rule,
      cause: cause as "ambiguous" | "mistake" | "",
    }));
    const { label, known, comment } = ruling;
    const body = { basis: matter.basis, base_gold: matter.gold?.id ?? null, label, spans, citations, known, comment };
    const params = { path: { project_id: project.id, item: matter.item } };
    await call(api.POST("/api/projects/{project_id}/cases/{item}/gold/", { params, body }));
    keep(undefined);
    goOn();
  }
  return {
    ...props,
    mayDecide: project.my_role === "admin",
    ruling,
    change: (changes) => keep({ ...ruling, ...changes }),
    message,
    say,
    dialog,
    setDialog,
    saving,
    save: (spans = []) => saving.busy || saving.run(() => send(spans)),
    goOn,
  };
}
