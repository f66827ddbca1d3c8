import type { VNode } from "preact";
import { api, call } from "../api/client";
import { useResource } from "../api/hooks";
import { at } from "../paths";
import { Loaded } from "../ui/states";

/** The batch itself is planned in the project, like any other. */
export function ToBatch({ collection, asked }: { collection: number; asked: Record<string, string> }): VNode {
  const found = useResource(() => call(api.GET("/api/projects/")));
  const search = new URLSearchParams({ ...asked, collection: String(collection) });
  return (
    <Loaded from={found}>
      {(all) => {
        const projects = all.filter(
          ({ kind, my_role, collections }) =>
            ["page", "span"].includes(kind) && my_role === "admin" && collections.includes(collection),
        );
        return projects.length ? (
          <ul class="stack">
            {projects.map(({ id, name }) => (
              <li key={id}>
                <a href={at(`projects/${id}/batches?${search}`)}>Plan a batch in “{name}”</a>
              </li>
            ))}
          </ul>
        ) : (
          <p>You are not an admin of any page or span project that uses this collection.</p>
        );
      }}
    </Loaded>
  );
}
