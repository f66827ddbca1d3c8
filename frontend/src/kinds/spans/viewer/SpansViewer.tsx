import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { problemOf } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import { HiddenAnswers } from "../../../ui/HiddenAnswers";
import { Loading, QueryProblem } from "../../../ui/states";
import { ViewerScreen } from "../../../viewer/ViewerScreen";

/** A book in Mirador, with the project's settled spans highlighted. */
export function SpansViewer({ project, parts }: { project: number; parts: string[] }): VNode {
  const book = Number(parts[0]);
  const [askedFor, setAskedFor] = useState<number>();
  const blind = askedFor !== book;
  const params = { path: { project_id: project }, query: { book } };
  const answered = useQuery(apiQuery("/api/projects/{project_id}/iiif/books/", { params }));
  if (!answered.data) {
    return (
      <main class="workbench">
        <div class="viewer">{problemOf(answered) ? <QueryProblem of={answered} /> : <Loading />}</div>
      </main>
    );
  }
  const hidden = answered.data.books[0]?.hidden ?? 0;
  return (
    <ViewerScreen
      book={book}
      manifest={`api/projects/${project}/iiif/books/${book}/manifest.json${blind ? "?blind=true" : ""}`}
      panel="annotations"
      back={{ name: "Books", path: `projects/${project}/viewer` }}
    >
      <HiddenAnswers count={blind ? hidden : 0} onShow={() => setAskedFor(book)} />
    </ViewerScreen>
  );
}
