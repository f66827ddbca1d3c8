import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { projectsQuery } from "../api/queries";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { newProjectOn } from "../project/partAddress";
import { Dialog } from "../ui/Dialog";

/** Leads to a new batch in a project that the user manages or, for a site admin, to a new project. */
export function ToBatch({ collection, asked }: { collection: number; asked: Record<string, string> }): VNode | null {
  const { user } = useSignedIn();
  const [open, setOpen] = useState(false);
  const { data: all = [] } = useQuery(projectsQuery);
  const search = new URLSearchParams({ ...asked, collection: String(collection) });
  const projects = all.filter(
    (project) =>
      kindOf(project).items.arePages && project.my_role === "admin" && project.collections.includes(collection),
  );
  if (!projects.length && !user.site_admin) return null;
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
            {user.site_admin && (
              <li>
                <a href={newProjectOn("search", collection, asked)}>Make a span project on just these results</a>
              </li>
            )}
          </ul>
        </Dialog>
      )}
    </>
  );
}
