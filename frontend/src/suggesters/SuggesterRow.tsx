import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/errors";
import { Choice } from "../ui/forms";
import { Problem } from "../ui/states";
import { FileReport } from "./FileReport";
import { moved } from "./order";
import {
  changeSuggester,
  orderSuggesters,
  readPages,
  removeSuggester,
  stopReading,
  type SuggesterProps,
} from "./requests";
import { SourceRow } from "./SourceRow";
import { factsOf, removalWarning, stateOf, unmappedNote } from "./wording";

export type SuggesterDialog = "settings" | "labels" | "reading";

interface Props extends SuggesterProps {
  /** Its source's. */
  title: string;
  /** The ids of all the project's suggesters, the most trusted first. */
  order: number[];
  onOpen: (dialog: SuggesterDialog) => void;
}

type Run = (request: () => Promise<unknown>) => void;

function OrderButtons({ project, suggester, order, run }: Props & { run: Run }): VNode {
  const pressed = useRef<HTMLElement>(undefined);
  const place = order.indexOf(suggester.id);
  useLayoutEffect(() => {
    pressed.current?.focus(); // A row that moves loses the focus.
    pressed.current = undefined;
  }, [place]);
  function button(by: 1 | -1, arrow: string, does: string): VNode {
    const atEnd = order[place + by] === undefined;
    function move(event: MouseEvent): void {
      if (atEnd || event.detail > 1) return;
      pressed.current = event.currentTarget as HTMLElement;
      run(() => orderSuggesters(project, moved(order, suggester.id, by)));
    }
    return (
      <button class="quiet" title={does} aria-label={`${does}: ${suggester.name}`} aria-disabled={atEnd} onClick={move}>
        {arrow}
      </button>
    );
  }
  return (
    <span class="source-order">
      {button(-1, "↑", "Trust more")}
      {button(1, "↓", "Trust less")}
    </span>
  );
}

function Actions({ project, suggester, onOpen, run }: Props & { run: Run }): VNode {
  const of = { project, suggester };
  const { is_metered } = suggester;
  const canRead = suggester.reads_pages && !suggester.unavailable;
  const hasFailed = suggester.last_error !== "" || suggester.pages_failed > 0;
  const button = (does: string, onClick: () => void): VNode => (
    <button class="link" aria-label={`${does}: ${suggester.name}`} onClick={(event) => event.detail < 2 && onClick()}>
      {does}
    </button>
  );
  return (
    <div class="row source-actions">
      {button("Edit", () => onOpen("settings"))}
      {!is_metered && suggester.labels.length > 0 && button("Map labels", () => onOpen("labels"))}
      {!is_metered && canRead && button("Read pages", () => onOpen("reading"))}
      {is_metered && button("Send pages", () => onOpen("reading"))}
      {canRead && hasFailed && button("Try again", () => run(() => readPages(of, {})))}
      {suggester.job && button("Stop", () => run(() => stopReading(of)))}
      {button("Remove", () => confirm(removalWarning(suggester)) && run(() => removeSuggester(of)))}
    </div>
  );
}

export function SuggesterRow(props: Props): VNode {
  const { project, suggester, title, order } = props;
  const { job, pages_requested, pages_waiting, report } = suggester;
  const action = useMutation({ mutationFn: (request: () => Promise<unknown>) => request() });
  const switching = useMutation({ mutationFn: (enabled: boolean) => changeSuggester(props, { enabled }) });
  const isAdmin = project.my_role === "admin";
  const unmapped = unmappedNote(suggester);
  const controls = (
    <>
      <Choice
        checked={switching.isPending ? switching.variables : suggester.enabled}
        onChange={(event) => switching.mutate(event.currentTarget.checked)}
      >
        Show to annotators
      </Choice>
      {order.length > 1 && <OrderButtons {...props} run={action.mutate} />}
    </>
  );
  return (
    <SourceRow
      name={suggester.name}
      state={stateOf(suggester)}
      facts={[title === suggester.name ? "" : title, ...factsOf(suggester)]}
      controls={isAdmin && controls}
    >
      {job && pages_waiting > 0 && (
        <progress value={pages_requested - pages_waiting} max={pages_requested} aria-label="Pages read" />
      )}
      {job?.state === "running" && !suggester.reads_pages && <progress value={job.progress} aria-label="Importing" />}
      {report && !job && <FileReport report={report} />}
      {suggester.notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
      {unmapped && (
        <p class={suggester.labels.some(({ label }) => label) ? "source-detail" : "notice warning"}>{unmapped}</p>
      )}
      <Problem message={messageOf(action.error ?? switching.error)} />
      {isAdmin && <Actions {...props} run={action.mutate} />}
    </SourceRow>
  );
}
