import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../../../api/queries";
import { bylineOf, count, plural, titleOf } from "../../../format";
import { siteUrl } from "../../../paths";
import type { TabProps } from "../../../project/tabs";
import { Pager } from "../../../ui/Pager";
import { Empty, Loaded } from "../../../ui/states";
import { useUrlParams } from "../../../ui/urlParams";

export function ViewerTab({ project }: TabProps): VNode {
  const [query, change] = useUrlParams();
  const offset = Number(query.from) || 0;
  const params = { path: { project_id: project.id }, query: { offset } };
  const found = useQuery(apiQuery("/api/projects/{project_id}/iiif/books/", { params }));
  return (
    <Loaded from={found}>
      {({ total, books }) =>
        total ? (
          <>
            <p class="muted">
              Read a book in Mirador, with its settled spans highlighted on the scans. To show it outside this project,{" "}
              <a href={siteUrl(`projects/${project.id}/releases`)}>make a release</a> with IIIF files.
            </p>
            <ul class="stack">
              {books.map(({ book, answered }) => (
                <li key={book.id} class="card listing">
                  <div>
                    <h2 dir="auto">{titleOf(book)}</h2>
                    <p class="muted">
                      {[bylineOf(book), `${count(answered)} of ${plural(book.page_count, "page")} answered`]
                        .filter(Boolean)
                        .join(" · ")}
                    </p>
                  </div>
                  <a class="button" href={siteUrl(`projects/${project.id}/viewer/${book.id}`)}>
                    Open in the viewer
                  </a>
                </li>
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={(to) => change({ from: String(to) })} />
          </>
        ) : (
          <Empty title="No book has been annotated yet">
            Once a page is answered, its book is listed here, to be read with its spans highlighted on the scans.
          </Empty>
        )
      }
    </Loaded>
  );
}
