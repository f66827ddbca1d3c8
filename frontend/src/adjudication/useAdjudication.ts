import { useMutation } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { ApiError } from "../api/errors";
import type { Case, Project, Rule, Span } from "../api/types";
import { siteUrl } from "../paths";
import { useStoredState } from "../ui/storedState";
import { useMessage } from "../ui/Toast";
import { contentOf } from "../workbench/answers";
import { caseAddress, type CaseFilter } from "./caseFilters";
import { carryOver, type Decision, type Disputed, firstDecision, isTiedToText, onCorrectedText } from "./decision";

/** What the shared screen hands to a task kind's adjudication view. */
export interface AdjudicationProps {
  project: Project;
  rules: Rule[];
  caseInfo: Case;
  filter: CaseFilter;
  reload: () => void;

  /** Opens the case again, from what this browser has stored. */
  startAfresh: () => void;
}

/** An unsaved decision, as this browser stores it. Stored copies fix the names of its key and fields. */
interface KeptDecision {
  ruling: Decision;
  about: Disputed;
  baseGold: number | null;
  /** Of the page's text that it was begun on. One that was stored before texts had versions has none. */
  textVersion?: number;
  /** It has been sent, and no reply has come. */
  sent?: boolean;
}

/** What every kind's adjudication view works with. */
export interface AdjudicationState extends AdjudicationProps {
  mayDecide: boolean;
  decision: Decision;
  change: (changes: Partial<Decision>) => void;
  /** The decision was begun on an earlier visit. */
  restored: boolean;
  /** The text was corrected after the decision was begun, and its spans or citations could not be kept. */
  reopened: boolean;
  discard: () => void;
  message: string;
  showMessage: (message: string) => void;
  dialog: "cite" | "send" | "guidelines" | "help" | undefined;
  setDialog: (dialog: AdjudicationState["dialog"]) => void;
  saving: { isPending: boolean; error: Error | null };
  /** The save was refused because the page has changed. */
  outdated: boolean;
  /** A `value` is saved in place of the decision’s own, which may be in a form for editing. */
  save: (spans?: Span[], value?: Decision["value"]) => void;
  goOn: () => void;
}

function resumed({ ruling, about, textVersion = 0 }: KeptDecision, now: Case): Decision {
  return textVersion < now.page.text_version ? onCorrectedText(ruling, now) : carryOver(ruling, about, now);
}

export function useAdjudication(props: AdjudicationProps): AdjudicationState {
  const { project, caseInfo, filter } = props;
  const { route, query } = useLocation();
  const { username } = useSignedIn().user;
  const [stored, keep] = useStoredState<KeptDecision>(`ruling/${project.id}/${caseInfo.item}`);
  const [dialog, setDialog] = useState<AdjudicationState["dialog"]>();
  const [outdated, setOutdated] = useState(false);
  const [message, showMessage] = useMessage();
  const saving = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const baseGold = caseInfo.gold?.id ?? null;
  // A decision whose reply was lost has been saved all the same if the gold is now a new one by this person.
  const arrived = stored?.sent && stored.baseGold !== baseGold && caseInfo.gold?.decided_by === username;
  const kept = arrived ? undefined : stored;
  const [restored] = useState(Boolean(kept));
  const textVersion = caseInfo.page.text_version;
  const [reopened] = useState(
    Boolean(kept && (kept.textVersion ?? 0) < textVersion && isTiedToText(kept.ruling, kept.about)),
  );
  const decision = kept ? resumed(kept, caseInfo) : firstDecision(caseInfo);
  const about = { agreed: caseInfo.agreed, disputes: caseInfo.disputes };
  const goOn = (): void =>
    route(
      query.back === "model" ? siteUrl(`projects/${project.id}/model`) : caseAddress(project.id, filter, caseInfo.next),
    );

  async function send(spans: Span[], givenValue: Decision["value"]): Promise<void> {
    const citations = decision.citations.map(({ rule, cause }, place) => ({
      dispute: caseInfo.disputes.length ? place : null,
      rule,
      cause: cause as "ambiguous" | "mistake" | "",
    }));
    const { label, value } = contentOf({ ...decision, value: givenValue });
    const { known, comment } = decision;
    const seen = { basis: caseInfo.basis, base_gold: baseGold, text_version: textVersion };
    const body = { ...seen, label, value, spans, citations, known, comment };
    const params = { path: { project_id: project.id, item: caseInfo.item } };
    keep({ ruling: decision, about, baseGold, textVersion, sent: true });
    try {
      await call(api.POST("/api/projects/{project_id}/cases/{item}/gold/", { params, body }));
    } catch (error) {
      const status = error instanceof ApiError ? error.status : 0;
      if (status >= 400 && status < 500) keep({ ruling: decision, about, baseGold, textVersion });
      setOutdated(status === 409);
      throw error;
    }
    keep(undefined);
    goOn();
  }
  function save(spans: Span[] = [], value = decision.value): void {
    if (!saving.isPending) saving.mutate(() => send(spans, value));
  }
  function discard(): void {
    keep(undefined);
    props.startAfresh();
  }
  return {
    ...props,
    mayDecide: project.my_role === "admin",
    decision,
    change: (changes) => keep({ ruling: { ...decision, ...changes }, about, baseGold, textVersion }),
    restored,
    reopened,
    discard,
    message,
    showMessage,
    dialog,
    setDialog,
    saving,
    outdated,
    save,
    goOn,
  };
}
