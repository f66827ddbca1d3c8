import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { count, plural } from "../format";
import type { PoemFilter } from "../poems/filters";
import { Loaded } from "../ui/states";

export function CorpusSummary({ corpus: { counts, selection } }: { corpus: Schemas["CorpusSummary"] }): VNode {
  const facts = [
    plural(counts.poems, "poem"),
    plural(counts.works, "work"),
    `${plural(counts.pages, "page")} of ${plural(counts.books, "book")}`,
    `${count(counts.checked)} checked by a person`,
  ];
  return (
    <div class="stack">
      <span>{facts.join(" · ")}</span>
      <span class="muted">{selection}</span>
    </div>
  );
}

/** What an export or a release with these filters would hold now. */
export function CorpusPreview({ collection, filter }: { collection: number; filter: PoemFilter }): VNode {
  const params = { path: { collection_id: collection }, query: filter };
  const preview = useQuery(apiQuery("/api/collections/{collection_id}/releases/preview/", { params }));
  return <Loaded from={preview}>{(corpus) => <CorpusSummary corpus={corpus} />}</Loaded>;
}
