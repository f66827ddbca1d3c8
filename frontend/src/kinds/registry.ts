/** Shared code finds a project's kind here. It cannot import the table of kinds, since the kinds import shared code. */
import type { Project } from "../api/types";
import { contentOf, type GivenAnswer } from "../workbench/answers";
import type { TaskKind } from "./taskKind";

const registered = new Map<string, TaskKind>();

/** Called once at start-up, with the table in `kinds/index.ts`. */
export function registerKinds(kinds: Record<string, TaskKind>): void {
  for (const [name, kind] of Object.entries(kinds)) registered.set(name, kind);
}

export const allKinds = (): TaskKind[] => [...registered.values()];

export function kindOf(project: Project): TaskKind {
  const kind = registered.get(project.kind);
  if (!kind) throw new Error(`The task kind “${project.kind}” is not in the front end’s table of kinds.`);
  return kind;
}

/** An answer in a word or two, or what was done instead of answering. */
export function summaryOf(answer: GivenAnswer, project: Project): string {
  if (answer.status === "skipped") return "Skipped";
  if (answer.status === "undone") return "Undone";
  return kindOf(project).summarise(contentOf(answer), project.labels);
}

/** False for a project that has no labels and cannot be given any. */
export const usesLabels = (project: Project): boolean => kindOf(project).labels.editable || project.labels.length > 0;
