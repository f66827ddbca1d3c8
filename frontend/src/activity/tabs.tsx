import type { VNode } from "preact";
import { api, call } from "../api/client";
import type { TabProps } from "../project/tabs";
import { Activity } from "./Activity";

const OF_PROJECT = "/api/projects/{project_id}/operations/";
const OF_COLLECTION = "/api/collections/{collection_id}/operations/";

export function ProjectActivity({ project, reload }: TabProps): VNode {
  const path = { project_id: project.id };
  const one = (operation_id: number): { params: { path: typeof path & { operation_id: number } } } => ({
    params: { path: { ...path, operation_id } },
  });
  return (
    <Activity
      load={(offset) => call(api.GET(OF_PROJECT, { params: { path, query: { offset } } }))}
      undo={(id) => call(api.POST(`${OF_PROJECT}{operation_id}/undo/`, one(id)))}
      markAsMachines={(id) => call(api.POST(`${OF_PROJECT}{operation_id}/made-by-machine/`, one(id)))}
      onChanged={reload}
    />
  );
}

export function CollectionActivity({ collection, reload }: { collection: number; reload: () => void }): VNode {
  const path = { collection_id: collection };
  return (
    <Activity
      load={(offset) => call(api.GET(OF_COLLECTION, { params: { path, query: { offset } } }))}
      undo={(import_id) =>
        call(api.POST(`${OF_COLLECTION}{import_id}/undo/`, { params: { path: { ...path, import_id } } }))
      }
      onChanged={reload}
    />
  );
}
