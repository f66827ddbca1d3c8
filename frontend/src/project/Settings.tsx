import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../account/session";
import { api, call, inProject } from "../api/client";
import { collectionsQuery, refreshProject } from "../api/queries";
import { kindOf, usesLabels } from "../kinds/registry";
import { siteUrl } from "../paths";
import { ActionButton, Field, Form, type FormValues } from "../ui/forms";
import { Loaded } from "../ui/states";
import { CollectionChoice } from "./CollectionChoice";
import { LabelSettings } from "./LabelSettings";
import { detailsFrom, ProjectFields } from "./ProjectFields";
import type { TabProps } from "./tabs";

export function Settings({ project }: TabProps): VNode {
  const here = inProject(project.id);
  const collections = useQuery(collectionsQuery);
  const { user } = useSignedIn();
  const kind = kindOf(project);
  const hasOwnCollections = !project.source_project && kind.items.arePages;
  const offered = (collections.data ?? []).filter(
    ({ id }) => hasOwnCollections && (user.site_admin || project.collections.includes(id)),
  );
  function confirmTakingBack(kept: number[]): void {
    const going = offered.filter(({ id }) => project.collections.includes(id) && !kept.includes(id));
    const names = going.map(({ name }) => `“${name}”`).join(", ");
    const effects = "Its people can no longer open those books. Answers already given stay, and you can add it again.";
    if (names && !confirm(`Take ${names} out of this project? ${effects}`)) throw new Error("Nothing was saved.");
  }
  async function save(values: FormValues): Promise<void> {
    const { collections: ticked, ...details } = detailsFrom(values);
    // Sent only if changed here, so that a stale tab cannot take back what was granted since.
    const changed =
      user.site_admin && offered.some(({ id }) => ticked.includes(id) !== project.collections.includes(id));
    if (changed) confirmTakingBack(ticked);
    const body = { ...details, collections: changed ? ticked : undefined, lease_minutes: values.number("lease") };
    await call(api.PATCH("/api/projects/{project_id}/", { ...here, body }));
    refreshProject();
  }
  const { route } = useLocation();
  async function remove(): Promise<void> {
    const effects = "All that was set up or corrected in it goes too, such as guidelines, models, entities and names.";
    if (!confirm(`Delete “${project.name}”? ${effects} Its books stay.`)) return;
    await call(api.DELETE("/api/projects/{project_id}/", here));
    route(siteUrl(""));
  }
  return (
    <>
      <div class="columns level">
        <section class="card">
          <h2>Project</h2>
          <Loaded from={collections}>
            {() => (
              <Form submit="Save the project" done="Saved." onSubmit={save}>
                <ProjectFields details={project} kind={kind}>
                  <CollectionChoice collections={offered} chosen={project.collections} fixed={!user.site_admin} />
                </ProjectFields>
                <Field label="Minutes before an idle page is freed">
                  <input
                    class="short"
                    name="lease"
                    type="number"
                    required
                    min={1}
                    max={10080}
                    defaultValue={project.lease_minutes}
                  />
                </Field>
              </Form>
            )}
          </Loaded>
        </section>
        {kind.Settings && <kind.Settings project={project} />}
      </div>
      {usesLabels(project) && <LabelSettings project={project} />}
      {kind.AnswerSettings && <kind.AnswerSettings project={project} />}
      <div class="row">
        <ActionButton onClick={remove}>Delete this project</ActionButton>
        <small>A project can be deleted only while it has no answers. Its books stay in the library.</small>
      </div>
    </>
  );
}
