/** What the shared workbench hands to a task kind's screens. */
import type { Project, Task } from "../api/types";
import type { Shortcut } from "../ui/keys";
import type { GivenAnswer } from "./answers";
import type { CommentBox } from "./Comment";
import { HeldTasks } from "./heldTasks";
import type { Neighbours } from "./neighbours";
import { Outbox } from "./outbox";

export type WorkbenchDialog = "history" | "label" | "help" | "guidelines";

export interface WorkbenchState {
  project: Project;
  tasks: HeldTasks;
  outbox: Outbox;
  neighbours: Neighbours;
  comment: CommentBox;
  message: string;
  showMessage: (message: string) => void;
  dialog: WorkbenchDialog | undefined;
  closeDialog: () => void;
  /** The keys that every kind may offer. */
  keys: Record<"undo" | "lookBack" | "comment" | "history" | "newLabel" | "help" | "guidelines", Shortcut>;
  /** Saves an answer to the task on screen, with its comment, and shows the next task. */
  answer: (given: GivenAnswer, activeMs: number) => void;
}

export interface WorkbenchProps {
  workbench: WorkbenchState;
}

export interface PracticeProps extends WorkbenchProps {
  /** The practice task that has just been answered. */
  task: Task;
}
