import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call, inProject } from "../api/client";
import { messageOf } from "../api/errors";
import type { Label, Project } from "../api/types";
import { doneOf } from "../batches/headway";
import { count } from "../format";
import { GuidelinesDialog } from "../guidelines/GuidelinesDialog";
import { hasNews, keepGuidelines } from "../guidelines/loading";
import { PageCaption } from "../pages/PageStage";
import { at } from "../paths";
import { Dialog } from "../ui/Dialog";
import { dropFocus } from "../ui/focus";
import { type Shortcut, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Toast, useMessage } from "../ui/Toast";
import { type Draft, useDraft } from "./Comment";
import { Desk, type Server, type Verdict } from "./desk";
import { Help, History } from "./dialogs";
import { type Neighbours, useNeighbours } from "./neighbours";
import { NewLabel } from "./NewLabel";
import { useChanges } from "./observable";
import type { Outbox } from "./outbox";
import { type Sending, Unsent } from "./Unsent";

/** What labelling pages and labelling spans have in common. */
export interface Bench {
  project: Project;
  reloadProject: () => void;
  desk: Desk;
  outbox: Outbox;
  neighbours: Neighbours;
  comment: Draft;
  message: string;
  say: (message: string) => void;
  dialog: "history" | "label" | "help" | "guidelines" | undefined;
  closeDialog: () => void;
  keys: Record<"undo" | "lookBack" | "comment" | "history" | "newLabel" | "help" | "guidelines", Shortcut>;
  /** With the comment. False if the browser could not keep it. */
  answer: (verdict: Omit<Verdict, "comment">, activeMs: number) => boolean;
}

function serverFor(project_id: number): Server {
  const params = { path: { project_id }, query: { mine: true, limit: 1 } };
  return {
    deal: () => call(api.POST("/api/projects/{project_id}/next/", inProject(project_id))),
    async lastStep() {
      const [task] = (await call(api.GET("/api/projects/{project_id}/annotations/", { params }))).answers;
      if (!task) return undefined;
      const ofTask = { params: { path: { project_id, task_id: task.id } } };
      const revisions = await call(api.GET("/api/projects/{project_id}/tasks/{task_id}/annotations/", ofTask));
      return { task, before: revisions.at(-2) ?? null };
    },
  };
}

export function useBench(project: Project, reloadProject: () => void): Bench {
  const { outbox } = useSignedIn();
  const desk = useMemo(() => new Desk(project.id, outbox, serverFor(project.id)), [project.id, outbox]);
  desk.labels = project.labels;
  useLayoutEffect(() => desk.open(), [desk]);
  useChanges(desk);
  useChanges(outbox);
  useTitle(project.name);

  // Only on arrival: later, a dialog that opened by itself would swallow a key meant for the page.
  const [dialog, setDialog] = useState<Bench["dialog"]>(hasNews(project) ? "guidelines" : undefined);
  const [message, say] = useMessage();
  const neighbours = useNeighbours(desk.current?.page, say);
  const comment = useDraft(desk.current);
  useEffect(
    () => void (project.guidelines_version && keepGuidelines(project.id)),
    [project.id, project.guidelines_version],
  );

  const [next] = desk.hand;
  const wasInBatch = useRef(false);
  useEffect(() => {
    if (!next || next.sent_back || desk.practised) return;
    if (wasInBatch.current && !next.batch) say("Your batch has no more pages. These are from the open queue.");
    wasInBatch.current = Boolean(next.batch);
  }, [next, desk.practised, say]);

  function answer(verdict: Omit<Verdict, "comment">, activeMs: number): boolean {
    try {
      desk.answer({ ...verdict, comment: comment.text.trim() }, activeMs);
    } catch {
      say("This browser’s storage is full or turned off, so the answer could not be kept.");
      return false;
    }
    comment.clear();
    neighbours.comeBack();
    say("");
    return true;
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
  return { project, reloadProject, desk, outbox, neighbours, comment, message, say, dialog, closeDialog, keys, answer };
}

interface FrameProps {
  bench: Bench;
  /** The page to label is on screen. */
  ready?: boolean;
  /** Of what is marked on it so far. */
  draft?: Sending;
  /** They are bound to their keys here, and listed in the help. */
  commands: Shortcut[];
  help?: string;
  onNewLabel?: (label: Label) => void;
  children: ComponentChildren;
}

export function BenchFrame({ bench, ready = false, draft, commands, help, onNewLabel, children }: FrameProps): VNode {
  const { project, desk, dialog, closeDialog: close } = bench;
  const task = desk.practised ?? desk.current;
  const page = bench.neighbours.page ?? task?.page;
  const batch = desk.counts?.batches.find(({ id }) => id === task?.batch);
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
        <Unsent always draft={draft} />
      </header>
      <main class="bench-body" data-task={desk.practised ? undefined : task?.id} data-ready={ready}>
        {children}
      </main>
      <Toast message={bench.message} />
      {dialog === "guidelines" && <GuidelinesDialog project={project} onRead={bench.reloadProject} onClose={close} />}
      {dialog === "history" && <History project={project} onClose={close} onOpen={(old) => desk.revisit(old)} />}
      {dialog === "help" && <Help project={project} commands={commands} hint={help} onClose={close} />}
      {dialog === "label" && (
        <Dialog title="A label of your own" onClose={close}>
          <NewLabel
            project={project.id}
            submit={desk.current ? "Add and use it" : "Add"}
            onAdded={(label) => {
              desk.labels = [...project.labels, label];
              onNewLabel?.(label);
              bench.reloadProject();
              close();
            }}
          />
        </Dialog>
      )}
    </div>
  );
}
