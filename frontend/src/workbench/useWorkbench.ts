import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";
import { messageOf } from "../api/errors";
import { refreshProject } from "../api/queries";
import type { Project, Task } from "../api/types";
import { whyBatchEnded } from "../batches/progress";
import { hasNewGuidelines, keepGuidelines } from "../guidelines/loading";
import { summaryOf } from "../kinds/registry";
import { useOneGesturePerPage } from "../ui/gestures";
import { useTitle } from "../ui/Shell";
import { useMessage } from "../ui/Toast";
import { useWindowEvent } from "../ui/windowEvents";
import type { GivenAnswer } from "./answers";
import { useComment } from "./Comment";
import { EarlierDrafts } from "./earlierDrafts";
import { isAnswer } from "./entries";
import { HeldTasks } from "./heldTasks";
import { useNeighbours } from "./neighbours";
import { server } from "./server";
import type { WorkbenchDialog, WorkbenchState } from "./state";

const RETRY_MS = 4000;

function useHeldTasks(project: Project): HeldTasks {
  const { user, outbox } = useSignedIn();
  const owner = storagePrefix(user);
  const tasks = useMemo(
    () => new HeldTasks(project.id, outbox, server, new EarlierDrafts(owner, localStorage)),
    [project.id, outbox, owner],
  );
  tasks.summarise = (answer) => summaryOf(answer, project);
  useLayoutEffect(() => tasks.open(), [tasks]);
  useWindowEvent("focus", () => void tasks.reread());
  const failed = tasks.error.value !== "";
  useEffect(() => {
    if (!failed) return;
    const timer = setInterval(() => void tasks.refresh(), RETRY_MS);
    return () => clearInterval(timer);
  }, [tasks, failed]);
  const forbidden = tasks.forbidden.value;
  useEffect(() => {
    if (forbidden) refreshProject(); // The project says why, and the screen then changes to say so.
  }, [forbidden]);
  return tasks;
}

/** Tells the annotator when their tasks stop coming from a batch, and start coming from the open queue. */
function useEndOfBatchMessage(tasks: HeldTasks, showMessage: (message: string) => void): void {
  const { outbox } = useSignedIn();
  const lastBatch = useRef<number>(null);
  const [next] = tasks.held.value;
  const practised = tasks.practised.value;
  // Until the server has every answer, a batch that is done still seems to have pages left.
  const allSent = !outbox.sendable().some(isAnswer);
  useEffect(() => {
    if (!next || next.sent_back || practised) return;
    if (!next.batch && !allSent) return;
    if (lastBatch.current && !next.batch) {
      const ended = tasks.counts.value?.batches.find(({ id }) => id === lastBatch.current);
      showMessage(`${whyBatchEnded(ended)}. These are from the open queue.`);
    }
    lastBatch.current = next.batch;
  }, [next, tasks, practised, allSent, showMessage]);
}

function useCorrectedTextMessage(task: Task | undefined, showMessage: (message: string) => void): void {
  const last = useRef(task);
  useEffect(() => {
    const isCorrected = task && last.current?.id === task.id && last.current.text_version < task.text_version;
    if (isCorrected) showMessage("Someone has corrected this page’s text. Your work on it has followed.");
    last.current = task;
  }, [task, showMessage]);
}

export function useWorkbench(project: Project): WorkbenchState {
  const { outbox } = useSignedIn();
  const tasks = useHeldTasks(project);
  // New guidelines open only on arrival. Later, a dialog that opened by itself would swallow a key meant for the page.
  const [dialog, setDialog] = useState<WorkbenchDialog | undefined>(
    hasNewGuidelines(project) ? "guidelines" : undefined,
  );
  const [message, showMessage] = useMessage();
  const neighbours = useNeighbours(tasks.current.value?.page, showMessage);
  const comment = useComment(tasks);
  useTitle(project.name);
  useOneGesturePerPage(`${tasks.moves.value}/${dialog}/${Boolean(neighbours.page)}`);
  useEndOfBatchMessage(tasks, showMessage);
  useCorrectedTextMessage(tasks.current.value, showMessage);
  useEffect(() => {
    if (project.guidelines_version) void keepGuidelines(project.id);
  }, [project.id, project.guidelines_version]);

  function answer(given: GivenAnswer, activeMs: number): void {
    try {
      tasks.answer(given, activeMs);
    } catch {
      return showMessage("This browser’s storage is full or turned off, so the answer could not be kept.");
    }
    neighbours.comeBack();
    showMessage("");
  }

  const stepBack = (step: Promise<boolean>): Promise<void> =>
    step.then(
      (found) => showMessage(found ? "" : "You have no earlier answer."),
      (error: unknown) => showMessage(messageOf(error)),
    );

  const keys = {
    undo: { key: "u", does: "Undo", run: () => stepBack(tasks.undo()) },
    lookBack: { key: "b", does: "Last page", run: () => stepBack(tasks.lookBack()) },
    comment: { key: "c", does: "Comment", run: comment.begin },
    history: { key: "h", does: "History", run: () => setDialog("history") },
    newLabel: { key: "/", does: "New label", run: () => setDialog("label") },
    guidelines: { key: ";", does: "Guidelines", run: () => setDialog("guidelines") },
    help: { key: "?", does: "Help", run: () => setDialog("help") },
  };
  const closeDialog = (): void => setDialog(undefined);
  return { project, tasks, outbox, neighbours, comment, message, showMessage, dialog, closeDialog, keys, answer };
}
