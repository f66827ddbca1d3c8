import type { Project, Schemas } from "../../../api/types";
import type { Measure, Sources } from "./wording";

/** What all the views of the index are about. */
export interface Scope {
  project: Project;
  state: Schemas["IndexState"];
  /** These choose mentions. */
  where: { blind: true; sources: Sources; book?: number };
  /** These choose names. */
  which: { q: string; label?: number; phrases: boolean };
  by: Measure;
}

/** The options of a query on the index. It loads again when the index changes. */
export function onIndex<Query, Path = object>({ project, state, where }: Scope, query: Query, path = {} as Path) {
  return {
    params: { path: { project_id: project.id, ...path }, query: { ...where, ...query } },
    dependsOn: [state.changed_at, state.hidden_pages],
  };
}

export function filePath({ project, where, which, by }: Scope, file: string, more: object = {}): string {
  const given = Object.entries({ ...where, ...which, by, ...more }).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `api/projects/${project.id}/names/export/${file}?${query}`;
}
