import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Project, Task } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Key, KeyHelp, type Shortcut } from "../ui/keys";
import { AnswerList } from "./AnswerList";
import { DraftList } from "./Drafts";
import { HeldTasks } from "./heldTasks";

interface Props {
  project: Project;
  onClose: () => void;
}

interface HistoryProps extends Props {
  tasks: HeldTasks;
  children: ComponentChildren;
}

export function History({ project, tasks, onClose, children }: HistoryProps): VNode {
  useEffect(() => void tasks.refresh(), [tasks]); // Another browser may have made drafts.
  function open(task: Task): void {
    tasks.revisit(task);
    onClose();
  }
  const drafts = tasks.drafts.value;
  return (
    <Dialog title="Your history" onClose={onClose}>
      {drafts.length > 0 && <DraftList drafts={drafts} onOpen={open} />}
      {children}
      <AnswerList
        project={project}
        mine
        opener={(task, content) => (
          <button class="entry" onClick={() => open(task)}>
            {content}
          </button>
        )}
      />
    </Dialog>
  );
}

export function Help({ project, onClose, commands, hint }: Props & { commands: Shortcut[]; hint?: string }): VNode {
  return (
    <KeyHelp shortcuts={commands} hint={hint} onClose={onClose}>
      {project.instructions && <p class="instructions">{project.instructions}</p>}
      <dl class="label-guide">
        {project.labels
          .filter((label) => !label.archived)
          .map((label) => (
            <div key={label.id}>
              <dt>
                <Key name={label.key} /> {label.name}
              </dt>
              <dd>{label.description}</dd>
            </div>
          ))}
      </dl>
    </KeyHelp>
  );
}
