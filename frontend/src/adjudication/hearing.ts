import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { ApiError } from "../api/errors";
import type { Case, Project, Rule, Span } from "../api/types";
import { at } from "../paths";
import { useKept } from "../ui/kept";
import { useMessage } from "../ui/Toast";
import { carryOver, type Disputed, firstRuling, type Ruling } from "./ruling";
import { address, type Shelf } from "./shelves";

export interface CaseProps {
  project: Project;
  rules: Rule[];
  matter: Case;
  shelf: Shelf;
  reload: () => void;

  /** Opens the page again, as it is kept. */
  startAfresh: () => void;
}

/** An unsaved ruling, as this browser keeps it. */
interface KeptRuling {
  ruling: Ruling;
  about: Disputed;
  baseGold: number | null;
  /** It has been sent, and no reply has come. */
  sent?: boolean;
}

/** What deciding a page label and deciding spans have in common. */
export interface Hearing extends CaseProps {
  mayDecide: boolean;
  ruling: Ruling;
  change: (changes: Partial<Ruling>) => void;
  /** The ruling was begun on an earlier visit. */
  restored: boolean;
  discard: () => void;
  message: string;
  say: (message: string) => void;
  dialog: "cite" | "send" | "guidelines" | "help" | undefined;
  setDialog: (dialog: Hearing["dialog"]) => void;
  saving: { isPending: boolean; error: Error | null };
  /** The save was refused because the page has changed. */
  outdated: boolean;
  save: (spans?: Span[]) => void;
  goOn: () => void;
}

export function useHearing(props: CaseProps): Hearing {
  const { project, matter, shelf } = props;
  const { route, query } = useLocation();
  const { username } = useSignedIn().user;
  const [stored, keep] = useKept<KeptRuling>(`ruling/${project.id}/${matter.item}`);
  const [dialog, setDialog] = useState<Hearing["dialog"]>();
  const [outdated, setOutdated] = useState(false);
  const [message, say] = useMessage();
  const saving = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const baseGold = matter.gold?.id ?? null;
  const arrived = stored?.sent && stored.baseGold !== baseGold && matter.gold?.decided_by === username;
  const kept = arrived ? undefined : stored;
  const [restored] = useState(Boolean(kept));
  const ruling = kept ? carryOver(kept.ruling, kept.about, matter) : firstRuling(matter);
  const about = { agreed: matter.agreed, disputes: matter.disputes };
  const goOn = (): void =>
    route(query.back === "model" ? at(`projects/${project.id}/model`) : address(project.id, shelf, matter.next));

  async function send(spans: Span[]): Promise<void> {
    const citations = ruling.citations.map(({ rule, cause }, place) => ({
      dispute: matter.disputes.length ? place : null,
      rule,
      cause: cause as "ambiguous" | "mistake" | "",
    }));
    const { label, known, comment } = ruling;
    const body = { basis: matter.basis, base_gold: baseGold, label, spans, citations, known, comment };
    const params = { path: { project_id: project.id, item: matter.item } };
    keep({ ruling, about, baseGold, sent: true });
    try {
      await call(api.POST("/api/projects/{project_id}/cases/{item}/gold/", { params, body }));
    } catch (error) {
      const status = error instanceof ApiError ? error.status : 0;
      if (status >= 400 && status < 500) keep({ ruling, about, baseGold });
      setOutdated(status === 409);
      throw error;
    }
    keep(undefined);
    goOn();
  }
  function discard(): void {
    keep(undefined);
    props.startAfresh();
  }
  return {
    ...props,
    mayDecide: project.my_role === "admin",
    ruling,
    change: (changes) => keep({ ruling: { ...ruling, ...changes }, about, baseGold }),
    restored,
    discard,
    message,
    say,
    dialog,
    setDialog,
    saving,
    outdated,
    save: (spans = []) => saving.isPending || saving.mutate(() => send(spans)),
    goOn,
  };
}
