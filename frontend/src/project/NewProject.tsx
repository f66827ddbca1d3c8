import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { collectionsQuery, projectsQuery } from "../api/queries";
import { at } from "../paths";
import { Choice, Field, Form, type Values } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Loaded, QueryProblem } from "../ui/states";
import { detailsFrom, ProjectFields } from "./ProjectFields";

const TEMPLATES = {
  genres: ["Pages by genre", "17 genres, three of which count as poetry. A model helps to choose the pages."],
  "poetry-entities": [
    "Spans: poetry entities",
    "PER, LOC, ORG and MISC, with POETRY, PROSE and HEADER on whole lines.",
  ],
  "novel-characters": ["Spans: novel characters", "PERSON for names, and PERX for every other mention."],
  spans: ["Spans: your own labels", "No labels yet. Add them in Settings, or import annotations."],
  relevance: [
    "Relevance of search results",
    "Queries, a pool of what rankers find in one collection, and a leaderboard.",
  ],
} as const;

type Template = keyof typeof TEMPLATES;

const DEFAULTS = { name: "", target: "poetry", overlap_share: 0.2, instructions: "" };

export function NewProject(): VNode {
  const { route, query } = useLocation();
  const [template, setTemplate] = useState<Template>("genres");
  const [source, setSource] = useState(0);
  const collectionList = useQuery(collectionsQuery);
  const projectList = useQuery(projectsQuery);
  const projects = projectList.data ?? [];
  const ofSpans = template !== "genres" && template !== "relevance";
  const source_project = (ofSpans && source) || undefined;

  async function create(values: Values): Promise<void> {
    const body = { ...detailsFrom(values), template, source_project, whole_pages: values.checked("whole_pages") };
    const { id, pages } = await call(api.POST("/api/projects/", { body }));
    route(at(`projects/${id}/${template === "relevance" ? "queries" : pages || source_project ? "" : "import"}`));
  }

  return (
    <Shell title="New project">
      <header class="heading">
        <h1>New project</h1>
      </header>
      {collectionList.data && <QueryProblem of={projectList} />}
      <Loaded from={collectionList}>
        {(collections) => (
          <section class="card narrow">
            <Form submit="Create project" onSubmit={create}>
              <ProjectFields
                hasTarget={template === "genres"}
                oneCollection={template === "relevance"}
                collections={source_project ? [] : collections}
                details={{
                  ...DEFAULTS,
                  ...(template === "relevance" && { overlap_share: 1 }),
                  collections: [collections.length === 1 ? collections[0]!.id : Number(query.collection)],
                }}
              >
                <Field label="What to label" hint={TEMPLATES[template][1]}>
                  <select onChange={(event) => setTemplate(event.currentTarget.value as Template)}>
                    {Object.entries(TEMPLATES).map(([value, [name]]) => (
                      <option key={value} value={value}>
                        {name}
                      </option>
                    ))}
                  </select>
                </Field>
                {ofSpans && (
                  <Field label="Source of pages">
                    <select value={source} onChange={(event) => setSource(Number(event.currentTarget.value))}>
                      <option value={0}>Collections, or texts that I upload next</option>
                      {projects
                        .filter(({ kind }) => kind === "page")
                        .map(({ id, name, target }) => (
                          <option key={id} value={id}>
                            Pages with {target} in “{name}”, as they come
                          </option>
                        ))}
                    </select>
                  </Field>
                )}
                {template === "relevance" && (
                  <Choice name="whole_pages">Search and judge all pages, not only the poems</Choice>
                )}
                {!ofSpans && !collections.length && (
                  <p class="notice warning">
                    <span>
                      There are no books yet. <a href={at("library")}>Add some in the library.</a>
                    </span>
                  </p>
                )}
              </ProjectFields>
            </Form>
          </section>
        )}
      </Loaded>
    </Shell>
  );
}
