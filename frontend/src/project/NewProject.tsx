import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { collectionsQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { allKinds } from "../kinds/registry";
import { siteUrl } from "../paths";
import { Field, Form, type FormValues } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { detailsFrom, ProjectFields } from "./ProjectFields";

type Request = Schemas["NewProjectRequest"];

const DEFAULTS = { name: "", target: "poetry", instructions: "" };

export function NewProject(): VNode {
  const { route, query } = useLocation();
  const offered = allKinds().flatMap((kind) => kind.templates.map((template) => ({ kind, template })));
  const [chosen, setChosen] = useState(query.part ? offered.findIndex((each) => each.template.partFrom) : 0);
  const { kind, template } = offered[chosen]!;
  const found = useQuery(collectionsQuery);

  async function create(values: FormValues): Promise<void> {
    const body = {
      ...detailsFrom(values),
      template: template.name as Request["template"],
      source_project: values.optional("source_project") ?? undefined,
      whole_pages: values.checked("whole_pages"),
      links_spans: values.checked("links_spans"),
      ...template.partFrom?.(values, query),
    };
    const project = await call(api.POST("/api/projects/", { body }));
    const tab = project.pages ? "" : kind.items.howToAdd(project).path;
    route(siteUrl(`projects/${project.id}/${tab}`));
  }

  return (
    <Shell title="New project">
      <header class="heading">
        <h1>New project</h1>
      </header>
      <Loaded from={found}>
        {(collections) => (
          <section class="card narrow">
            <Form submit="Create project" onSubmit={create}>
              <ProjectFields kind={kind} details={{ ...DEFAULTS, overlap_share: template.overlapShare }}>
                <Field label="What to label" hint={template.about}>
                  <select value={template.name} onChange={(event) => setChosen(event.currentTarget.selectedIndex)}>
                    {offered.map(({ template: { name, title } }) => (
                      <option key={name} value={name}>
                        {title}
                      </option>
                    ))}
                  </select>
                </Field>
                <template.SourceFields collections={collections} />
              </ProjectFields>
            </Form>
          </section>
        )}
      </Loaded>
    </Shell>
  );
}
