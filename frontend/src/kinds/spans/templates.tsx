import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { projectsQuery } from "../../api/queries";
import { CollectionChoice } from "../../project/CollectionChoice";
import { Field } from "../../ui/forms";
import { QueryProblem } from "../../ui/states";
import type { SourceProps, Template } from "../taskKind";

/** Pages come from collections, from uploaded texts, or from what a page-labelling project finds. */
function SourceFields({ collections }: SourceProps): VNode {
  const [source, setSource] = useState("");
  const found = useQuery(projectsQuery);
  const pageProjects = found.data?.filter(({ kind }) => kind === "page") ?? [];
  return (
    <>
      <QueryProblem of={found} />
      <Field label="Source of pages">
        <select name="source_project" value={source} onChange={(event) => setSource(event.currentTarget.value)}>
          <option value="">Collections, or texts that I upload next</option>
          {pageProjects.map(({ id, name, target }) => (
            <option key={id} value={id}>
              Pages with {target} in “{name}”, as they come
            </option>
          ))}
        </select>
      </Field>
      {!source && <CollectionChoice collections={collections} />}
    </>
  );
}

export const SPAN_TEMPLATES: Template[] = [
  {
    name: "poetry-entities",
    title: "Spans: poetry entities",
    about:
      "Mark people, places, organisations and other names (PER, LOC, ORG, MISC), and mark whole lines as POETRY, PROSE or HEADER.",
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
].map((template) => ({ ...template, overlapShare: 0.2, SourceFields }));
