import type { ComponentChildren, VNode } from "preact";
import { useSignedIn } from "../account/session";
import { refreshProject } from "../api/queries";
import type { Label, Task } from "../api/types";
import { doneOf, whyBatchEnded } from "../batches/progress";
import { count, plural } from "../format";
import { GuidelinesDialog } from "../guidelines/GuidelinesDialog";
import { hasNewGuidelines } from "../guidelines/loading";
import { summaryOf } from "../kinds/registry";
import { PageFooter } from "../pages/Credit";
import { PageCaption } from "../pages/PageViewer";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { dropFocus } from "../ui/focus";
import { type Shortcut, useShortcuts } from "../ui/keys";
import { Toast } from "../ui/Toast";
import { Help, History } from "./dialogs";
import { NewLabel } from "./NewLabel";
import type { WorkbenchProps } from "./state";
import { Unsent } from "./Unsent";

function DoneCount({ workbench, task }: WorkbenchProps & { task: Task | undefined }): VNode | null {
  const { project, tasks } = workbench;
  const counts = tasks.counts.value;
  if (!counts) return null;
  const batch = counts.batches.find(({ id }) => id === task?.batch);
  if (batch && (batch.practice || project.my_quota === null)) {
    return (
      <span class="done-count" title={batch.name}>
        {batch.practice ? "Practice" : "Batch"}: {doneOf(batch.headway)}
      </span>
    );
  }
  return (
    <span class="done-count">
      {count(counts.labelled)} {project.my_quota !== null && `of ${count(project.my_quota)} `}labelled
      {counts.skipped > 0 && `, ${count(counts.skipped)} skipped`}
    </span>
  );
}

function TopBar({ workbench, task, captioned }: WorkbenchProps & { task?: Task; captioned: boolean }): VNode {
  const { project, tasks, keys } = workbench;
  const { user } = useSignedIn();
  const counts = tasks.counts.value;
  const drafts = tasks.drafts.value;
  const page = workbench.neighbours.page ?? task?.page;
  const paused = counts?.batches.find((batch) => batch.paused && batch.headway.left > 0);
  return (
    <header class="workbench-bar">
      <a class="back-link" href={siteUrl(project.my_role === "admin" ? `projects/${project.id}` : "")}>
        ‹ {project.name}
      </a>
      {page && captioned ? <PageCaption page={page} /> : <span class="caption" />}
      {hasNewGuidelines(project) && (
        <button class="warning" onMouseDown={dropFocus} onClick={() => keys.guidelines.run()}>
          The guidelines have changed
        </button>
      )}
      {paused && task && <span class="tag queued">{whyBatchEnded(paused)}</span>}
      <DoneCount workbench={workbench} task={task} />
      {drafts.length > 0 && (
        <button class="warning" onMouseDown={dropFocus} onClick={() => keys.history.run()}>
          {plural(drafts.length, "draft")}
        </button>
      )}
      <Unsent always={counts !== undefined} />
      <span class="who" title={`Signed in as ${user.username}`}>
        {user.username}
      </span>
    </header>
  );
}

interface Props extends WorkbenchProps {
  /** The item is on screen, and can be answered. */
  ready?: boolean;
  /** The top bar names the page's book, unless this is false. */
  captioned?: boolean;
  /** They are bound to their keys here, and listed in the help. */
  commands: Shortcut[];
  help?: string;
  /** What the kind adds to the history, above the answers. */
  inHistory?: ComponentChildren;
  onNewLabel?: (label: Label) => void;
  children: ComponentChildren;
}

/** The top bar, the messages and the dialogs that go round every kind's workbench. */
export function WorkbenchFrame(props: Props): VNode {
  const { workbench, ready = false, captioned = true, commands } = props;
  const { project, tasks, dialog, closeDialog } = workbench;
  const practised = tasks.practised.value;
  const current = tasks.current.value;
  useShortcuts(commands);

  function onLabelAdded(label: Label): void {
    // The label is used at once, before the project has been loaded again.
    const withLabel = { ...project, labels: [...project.labels, label] };
    tasks.summarise = (answer) => summaryOf(answer, withLabel);
    props.onNewLabel?.(label);
    refreshProject();
    closeDialog();
  }

  return (
    <div class="workbench">
      <TopBar workbench={workbench} task={practised ?? current} captioned={captioned} />
      <main class="workbench-body" data-task={practised ? undefined : current?.id} data-ready={ready}>
        {props.children}
      </main>
      {captioned && <PageFooter page={workbench.neighbours.page ?? (practised ?? current)?.page} />}
      <Toast message={workbench.message} />
      {dialog === "guidelines" && <GuidelinesDialog project={project} onClose={closeDialog} />}
      {dialog === "history" && (
        <History project={project} tasks={tasks} onClose={closeDialog}>
          {props.inHistory}
        </History>
      )}
      {dialog === "help" && <Help project={project} commands={commands} hint={props.help} onClose={closeDialog} />}
      {dialog === "label" && (
        <Dialog title="A label of your own" onClose={closeDialog}>
          <NewLabel project={project.id} submit={current ? "Add and use it" : "Add"} onAdded={onLabelAdded} />
        </Dialog>
      )}
    </div>
  );
}
