import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { projectsQuery } from "../api/queries";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";

/** For an admin of a project that could label them. The batch itself is planned there, like any other. */
export function ToBatch({ collection, asked }: { collection: number; asked: Record<string, string> }): VNode | null {
  const [open, setOpen] = useState(false);
  const { data: all = [] } = useQuery(projectsQuery);
  const search = new URLSearchParams({ ...asked, collection: String(collection) });
  const projects = all.filter(
    (project) =>
      kindOf(project).items.arePages && project.my_role === "admin" && project.collections.includes(collection),
  );
  if (!projects.length) return null;
  return (
    <>
      <button onClick={() => setOpen(true)}>Label these results</button>
      {open && (
        <Dialog title="Label these results" onClose={() => setOpen(false)}>
          <ul class="stack">
            {projects.map(({ id, name }) => (
              <li key={id}>
                <a href={siteUrl(`projects/${id}/batches?${search}`)}>Plan a batch in “{name}”</a>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
