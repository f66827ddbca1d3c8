import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Project, Task } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Key, KeyHelp, type Shortcut } from "../ui/keys";
import { AnswerList } from "./AnswerList";
import type { Desk } from "./desk";
import { DraftList } from "./Drafts";

interface Props {
  project: Project;
  onClose: () => void;
}

export function History({ project, desk, onClose }: Props & { desk: Desk }): VNode {
  useEffect(() => void desk.refresh(), [desk]); // for drafts made in another browser
  function open(task: Task): void {
    desk.revisit(task);
    onClose();
  }
  const { drafts } = desk;
  return (
    <Dialog title="Your history" onClose={onClose}>
      {drafts.length > 0 && <DraftList drafts={drafts} onOpen={open} />}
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
