import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Project, Schemas } from "../api/types";
import { plural } from "../format";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { Problem } from "../ui/states";
import { leftOutReasons } from "./leftOut";

/** The choices that decide which pages are gold, and in which split. */
export interface Selection {
  dev_share: number;
  test_share: number;
  singles: boolean;
  unfinished: boolean;
  keep_reprints: boolean;
}

interface Props {
  project: Project;
  query: Selection;
}

function Contents({ project, query, preview }: Props & { preview: Schemas["ReleasePreview"] }): VNode {
  const { splits, left_out } = preview;
  const { noun, groupNoun, arePages } = kindOf(project).items;
  const sizes = splits.map(
    ({ split, books, pages }) => `${split}, ${plural(pages, noun)} of ${plural(books, groupNoun)}`,
  );
  const reasons = leftOutReasons(left_out);
  const empty = splits.filter(({ pages }) => !pages).map(({ split }) => split);
  const lacksTest = query.test_share > 0 && empty.includes("test") && !empty.includes("train");
  return (
    <>
      {empty.length === splits.length ? (
        <span>No {noun} has a gold answer yet, so there is nothing to release.</span>
      ) : (
        <span>
          It will have: {sizes.join("; ")}. Each {groupNoun} stays there for good.
        </span>
      )}
      {lacksTest && arePages && (
        <span>
          A book that a model has learned from, or that was released for training, stays in train. For a test split,
          label pages of new books.
        </span>
      )}
      {reasons && (
        <span>
          Left out of the gold: {reasons}.{" "}
          {Boolean(left_out.disputed ?? left_out.stale) && (
            <a href={siteUrl(`projects/${project.id}/adjudication`)}>Adjudicate</a>
          )}
        </span>
      )}
    </>
  );
}

export function Preview({ project, query }: Props): VNode {
  const params = { path: { project_id: project.id }, query };
  const preview = useQuery(apiQuery("/api/projects/{project_id}/releases/preview/", { params }));
  const { data } = preview;
  const error = problemOf(preview);
  if (error) return <Problem message={error} />;
  return (
    <div class="notice" role="status">
      <div class="stack">
        {data ? <Contents project={project} query={query} preview={data} /> : "Working out the splits…"}
      </div>
    </div>
  );
}
