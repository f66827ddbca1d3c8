/** The changes that an admin makes to the authority list. Each resolves to what the screen says of it. */
import { api, call, inProject } from "../../../api/client";
import type { Schemas } from "../../../api/types";
import { plural } from "../../../format";

export type Entity = Schemas["EntityInfo"];
export type Description = Schemas["EntityChangesRequest"];

export interface Outcome {
  words: string;
  /** To undo. */
  operation?: number | null;
  /** To show. */
  entity?: Entity | null;
}

export const AUTHORITY = "/api/projects/{project_id}/authority/";
export const ENTITY = `${AUTHORITY}{entity_id}/` as const;

export const onEntity = (project_id: number, { id }: Entity) => ({ params: { path: { project_id, entity_id: id } } });

export async function addEntity(project: number, description: Description, homonym: boolean): Promise<Outcome> {
  const body = { ...description, homonym, shared: true };
  const entity = await call(api.POST(AUTHORITY, { ...inProject(project), body }));
  const isAsTyped = entity.note === description.note?.trim() && entity.aliases.length === description.aliases?.length;
  const words = isAsTyped ? `${entity.name} is in the list.` : `The list has ${entity.name} already. It is shown here.`;
  return { words, entity };
}

export async function editEntity(project: number, entity: Entity, body: Partial<Description>): Promise<Outcome> {
  const changed = await call(api.PATCH(ENTITY, { ...onEntity(project, entity), body }));
  return { ...changed, words: changed.operation ? `Saved ${body.name ?? entity.name}.` : "Nothing was changed." };
}

export async function deleteEntity(project: number, entity: Entity): Promise<Outcome> {
  const changed = await call(api.DELETE(ENTITY, onEntity(project, entity)));
  return { ...changed, words: `Deleted ${entity.name}.` };
}

/** With no entity, it shares all that wait. */
export async function shareEntities(project: number, entity?: Entity): Promise<Outcome> {
  const body = entity ? { ids: [entity.id] } : { everything: true };
  const { count, operation } = await call(api.POST(`${AUTHORITY}share/`, { ...inProject(project), body }));
  return { operation, words: `Every annotator is now offered ${entity?.name ?? plural(count, "more entity")}.` };
}

export async function mergeEntity(project: number, entity: Entity, into: Entity): Promise<Outcome> {
  const changed = await call(api.POST(`${ENTITY}merge/`, { ...onEntity(project, entity), body: { into: into.id } }));
  return { ...changed, words: `Merged ${entity.name} into ${into.name}.` };
}

export async function splitEntity(
  project: number,
  entity: Entity,
  body: Schemas["EntitySplitRequest"],
): Promise<Outcome> {
  const changed = await call(api.POST(`${ENTITY}split/`, { ...onEntity(project, entity), body }));
  const what = plural(body.wordings.length, "wording");
  return { ...changed, words: `Moved ${what} from ${entity.name} to ${changed.entity?.name}.` };
}

export async function undoOperation(project_id: number, operation_id: number): Promise<Outcome> {
  const params = { path: { project_id, operation_id } };
  const { state, kept } = await call(
    api.POST("/api/projects/{project_id}/operations/{operation_id}/undo/", { params }),
  );
  if (state === "undoing") return { words: "It is being undone. Activity shows how far that has come." };
  return { words: Object.keys(kept).length ? "Undone, except for what has been used or changed since." : "Undone." };
}
