import type { VNode } from "preact";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { TabProps } from "../project/tabs";
import { Activity, pollMs } from "./Activity";

const OF_PROJECT = "/api/projects/{project_id}/operations/";
const OF_COLLECTION = "/api/collections/{collection_id}/operations/";

export function ProjectActivity({ project }: TabProps): VNode {
  const path = { project_id: project.id };
  const one = (operation_id: number): { params: { path: typeof path & { operation_id: number } } } => ({
    params: { path: { ...path, operation_id } },
  });
  return (
    <Activity
      query={(offset) => apiQuery(OF_PROJECT, { params: { path, query: { offset } }, pollMs })}
      undo={(id) => call(api.POST(`${OF_PROJECT}{operation_id}/undo/`, one(id)))}
      markAsMachines={(id) => call(api.POST(`${OF_PROJECT}{operation_id}/made-by-machine/`, one(id)))}
    />
  );
}

export function CollectionActivity({ collection }: { collection: number }): VNode {
  const path = { collection_id: collection };
  return (
    <Activity
      query={(offset) => apiQuery(OF_COLLECTION, { params: { path, query: { offset } }, pollMs })}
      undo={(import_id) =>
        call(api.POST(`${OF_COLLECTION}{import_id}/undo/`, { params: { path: { ...path, import_id } } }))
      }
    />
  );
}
