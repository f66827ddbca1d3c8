import { useQuery } from "@tanstack/preact-query";
import type { ComponentType, VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { projectsQuery } from "../../api/queries";
import { CollectionChoice } from "../../project/CollectionChoice";
import { Choice, Field } from "../../ui/forms";
import { QueryProblem } from "../../ui/states";
import type { SourceProps, Template } from "../taskKind";
import { partFrom, PoemFields, SearchFields } from "./PartFields";

const PARTS: Record<string, { title: string; hint: string; Fields: ComponentType<SourceProps> }> = {
  poems: {
    title: "Only the poems of collections",
    hint: "The rest of each page is dimmed, so there are no labels for whole lines. Poems that are found later join the project.",
    Fields: PoemFields,
  },
  search: {
    title: "The results of a search",
    hint: "They are fixed when the project is made. Around a poem, the rest of the page is dimmed.",
    Fields: SearchFields,
  },
};

/** Pages come from collections or part of them, from uploaded texts, or from what a page-labelling project finds. */
function SourceFields({ collections }: SourceProps): VNode {
  const { query } = useLocation();
  const [source, setSource] = useState(Object.keys(PARTS).find((name) => name === query.part) ?? "");
  const found = useQuery(projectsQuery);
  const pageProjects = found.data?.filter(({ kind }) => kind === "page") ?? [];
  const part = PARTS[source];
  return (
    <>
      <QueryProblem of={found} />
      <Field label="Source of pages" hint={part?.hint}>
        <select
          name={part ? "part" : "source_project"}
          value={source}
          onChange={(event) => setSource(event.currentTarget.value)}
        >
          <option value="">Collections, or texts that I upload next</option>
          {Object.entries(PARTS).map(([name, { title }]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
          {pageProjects.map(({ id, name, target }) => (
            <option key={id} value={id}>
              Pages with {target} in “{name}”, as they come
            </option>
          ))}
        </select>
      </Field>
      {!source && <CollectionChoice collections={collections} />}
      {part && <part.Fields collections={collections} />}
      <Choice name="links_spans">
        Annotators link spans to entities{" "}
        <small class="below">So “Lizzy” and “Miss Bennet” can name one person. You can turn this on later.</small>
      </Choice>
    </>
  );
}

export const SPAN_TEMPLATES: Template[] = [
  {
    name: "poetry-entities",
    title: "Spans: poetry entities",
    about:
      "Mark people, places, organisations and other names (PER, LOC, ORG, MISC). On whole pages, also mark lines as POETRY, PROSE or HEADER.",
  },
  {
    name: "novel-characters",
    title: "Spans: novel characters",
    about: "Mark characters’ names as PERSON, and every other mention of them as PERX.",
  },
  {
    name: "spans",
    title: "Spans: your own labels",
    about: "It starts with no labels. Add them in Settings, or import annotations.",
  },
].map((template) => ({ ...template, overlapShare: 0.2, SourceFields, partFrom }));
