import { api, call } from "../../../api/client";
import type { Schemas } from "../../../api/types";

const ATTRIBUTE = "/api/projects/{project_id}/attributes/{attribute_id}/";
const RELATION_LABEL = "/api/projects/{project_id}/relation-labels/{relation_label_id}/";

export interface Requests<Changes = { archived: boolean }> {
  change: (body: Changes) => Promise<unknown>;
  remove: () => Promise<unknown>;
}

export function attributeRequests(
  project_id: number,
  attribute_id: number,
): Requests<Schemas["PatchedAttributeChangesRequest"]> {
  const params = { path: { project_id, attribute_id } };
  return {
    change: (body) => call(api.PATCH(ATTRIBUTE, { params, body })),
    remove: () => call(api.DELETE(ATTRIBUTE, { params })),
  };
}

export function relationLabelRequests(
  project_id: number,
  relation_label_id: number,
): Requests<Schemas["PatchedRelationLabelChangesRequest"]> {
  const params = { path: { project_id, relation_label_id } };
  return {
    change: (body) => call(api.PATCH(RELATION_LABEL, { params, body })),
    remove: () => call(api.DELETE(RELATION_LABEL, { params })),
  };
}

/** Only what was edited is sent, so that a stale tab cannot take back what someone changed since. */
export function changedFields<Fields extends object>(before: Fields, after: Fields): Partial<Fields> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<Fields>;
}
