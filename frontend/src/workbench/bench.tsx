import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";
import { messageOf } from "../api/errors";
import { refreshProject } from "../api/queries";
import type { Label, Project } from "../api/types";
import { doneOf } from "../batches/headway";
import { count, plural } from "../format";
import { GuidelinesDialog } from "../guidelines/GuidelinesDialog";
import { hasNews, keepGuidelines } from "../guidelines/loading";
import { PageCaption } from "../pages/PageStage";
import { at } from "../paths";
import { Dialog } from "../ui/Dialog";
import { dropFocus } from "../ui/focus";
import { useOneGesturePerPage } from "../ui/gestures";
import { type Shortcut, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Toast, useMessage } from "../ui/Toast";
import { useWindowEvent } from "../ui/windowEvents";
import { type CommentBox, useComment } from "./Comment";
import { Desk, type Verdict } from "./desk";
import { Help, History } from "./dialogs";
import { EarlierDrafts } from "./earlierDrafts";
import { isAnswer } from "./entries";
import { type Neighbours, useNeighbours } from "./neighbours";
import { NewLabel } from "./NewLabel";
import { useChanges } from "./observable";
import type { Outbox } from "./outbox";
import { server } from "./server";
import { Unsent } from "./Unsent";
import { whyBatchEnded } from "./Waiting";

const RETRY_MS = 4000;

/** What labelling pages and labelling spans have in common. */
export interface Bench {
  project: Project;
  desk: Desk;
  outbox: Outbox;
  neighbours: Neighbours;
  comment: CommentBox;
  message: string;
  say: (message: string) => void;
  dialog: "history" | "label" | "help" | "guidelines" | undefined;
  closeDialog: () => void;
  keys: Record<"undo" | "lookBack" | "comment" | "history" | "newLabel" | "help" | "guidelines", Shortcut>;
  /** With the comment. */
  answer: (verdict: Verdict, activeMs: number) => void;
}

function useDesk(project: Project): Desk {
  const { user, outbox } = useSignedIn();
  const owner = storagePrefix(user);
  const desk = useMemo(
    () => new Desk(project.id, outbox, server, new EarlierDrafts(owner, localStorage)),
    [project.id, outbox, owner],
  );
  desk.labels = project.labels;
  useLayoutEffect(() => desk.open(), [desk]);
  useWindowEvent("focus", () => void desk.reread());
  const failed = desk.error !== "";
  useEffect(() => {
    if (!failed) return;
    const timer = setInterval(() => void desk.refresh(), RETRY_MS);
    return () => clearInterval(timer);
  }, [desk, failed]);
  return desk;
}

export function useBench(project: Project): Bench {
  const { outbox } = useSignedIn();
  const desk = useDesk(project);
  useChanges(desk);
  useChanges(outbox);
  useTitle(project.name);

  // Only on arrival: later, a dialog that opened by itself would swallow a key meant for the page.
  const [dialog, setDialog] = useState<Bench["dialog"]>(hasNews(project) ? "guidelines" : undefined);
  const [message, say] = useMessage();
  const neighbours = useNeighbours(desk.current?.page, say);
  const comment = useComment(desk);
  useOneGesturePerPage(`${desk.moves}/${dialog}/${Boolean(neighbours.page)}`);
  useEffect(
    () => void (project.guidelines_version && keepGuidelines(project.id)),
    [project.id, project.guidelines_version],
  );

  const [next] = desk.hand;
  const lastBatch = useRef<number>(null);
  // Until the server has every answer, a batch that is done still seems to have pages left.
  const counted = !outbox.sendable().some(isAnswer);
  useEffect(() => {
    if (!next || next.sent_back || desk.practised) return;
    if (!next.batch && !counted) return;
    if (lastBatch.current && !next.batch) {
      const batch = desk.counts?.batches.find(({ id }) => id === lastBatch.current);
      say(`${whyBatchEnded(batch)}. These are from the open queue.`);
    }
    lastBatch.current = next.batch;
  }, [next, desk, desk.practised, counted, say]);

  function answer(verdict: Verdict, activeMs: number): void {
    try {
      desk.answer(verdict, activeMs);
    } catch {
      return say("This browser’s storage is full or turned off, so the answer could not be kept.");
    }
    neighbours.comeBack();
    say("");
  }

  const stepBack = (step: Promise<boolean>): Promise<void> =>
    step.then(
      (found) => say(found ? "" : "You have no earlier answer."),
      (error: unknown) => say(messageOf(error)),
    );

  const keys = {
    undo: { key: "u", does: "Undo", run: () => stepBack(desk.undo()) },
    lookBack: { key: "b", does: "Last page", run: () => stepBack(desk.lookBack()) },
    comment: { key: "c", does: "Comment", run: comment.begin },
    history: { key: "h", does: "History", run: () => setDialog("history") },
    newLabel: { key: "/", does: "New label", run: () => setDialog("label") },
    guidelines: { key: ";", does: "Guidelines", run: () => setDialog("guidelines") },
    help: { key: "?", does: "Help", run: () => setDialog("help") },
  };
  const closeDialog = (): void => setDialog(undefined);
  return { project, desk, outbox, neighbours, comment, message, say, dialog, closeDialog, keys, answer };
}

interface FrameProps {
  bench: Bench;
  /** The page to label is on screen. */
  ready?: boolean;
  /** They are bound to their keys here, and listed in the help. */
  commands: Shortcut[];
  help?: string;
  onNewLabel?: (label: Label) => void;
  children: ComponentChildren;
}

export function BenchFrame({ bench, ready = false, commands, help, onNewLabel, children }: FrameProps): VNode {
  const { project, desk, dialog, closeDialog: close } = bench;
  const { user } = useSignedIn();
  const { drafts } = desk;
  const task = desk.practised ?? desk.current;
  const page = bench.neighbours.page ?? task?.page;
  const batch = desk.counts?.batches.find(({ id }) => id === task?.batch);
  const paused = desk.counts?.batches.find((each) => each.paused && each.headway.left > 0);
  useShortcuts(commands);
  return (
    <div class="bench">
      <header class="bench-bar">
        <a class="up" href={at(project.my_role === "admin" ? `projects/${project.id}` : "")}>
          ‹ {project.name}
        </a>
        {page && project.kind !== "preference" ? <PageCaption page={page} /> : <span class="caption" />}
        {hasNews(project) && (
          <button class="warning" onMouseDown={dropFocus} onClick={() => bench.keys.guidelines.run()}>
            The guidelines have changed
          </button>
        )}
        {paused && task && <span class="tag queued">{whyBatchEnded(paused)}</span>}
        {batch ? (
          <span class="tally" title={batch.name}>
            {batch.practice ? "Practice" : "Batch"}: {doneOf(batch.headway)}
          </span>
        ) : (
          desk.counts && (
            <span class="tally">
              {count(desk.counts.labelled)} labelled
              {desk.counts.skipped > 0 && `, ${count(desk.counts.skipped)} skipped`}
            </span>
          )
        )}
        {drafts.length > 0 && (
          <button class="warning" onMouseDown={dropFocus} onClick={() => bench.keys.history.run()}>
            {plural(drafts.length, "draft")}
          </button>
        )}
        <Unsent always={desk.counts !== undefined} />
        <span class="who" title={`Signed in as ${user.username}`}>
          {user.username}
        </span>
      </header>
      <main class="bench-body" data-task={desk.practised ? undefined : task?.id} data-ready={ready}>
        {children}
      </main>
      <Toast message={bench.message} />
      {dialog === "guidelines" && <GuidelinesDialog project={project} onClose={close} />}
      {dialog === "history" && <History project={project} desk={desk} onClose={close} />}
      {dialog === "help" && <Help project={project} commands={commands} hint={help} onClose={close} />}
      {dialog === "label" && (
        <Dialog title="A label of your own" onClose={close}>
          <NewLabel
            project={project.id}
            submit={desk.current ? "Add and use it" : "Add"}
            onAdded={(label) => {
              desk.labels = [...project.labels, label];
              onNewLabel?.(label);
              refreshProject();
              close();
            }}
          />
        </Dialog>
      )}
    </div>
  );
}
