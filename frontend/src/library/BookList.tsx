import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import type { Collection } from "../api/types";
import { bylineOf, plural, titleOf } from "../format";
import { siteUrl } from "../paths";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { SearchBox } from "../ui/SearchBox";
import { Empty, Loaded } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";

export function BookList({ collection }: { collection: Collection }): VNode {
  const [query, setQuery] = useState({ q: "", offset: 0, limit: PER_SCREEN });
  const params = { path: { collection_id: collection.id }, query };
  const found = useQuery(apiQuery("/api/collections/{collection_id}/books/", { params }));
  return (
    <>
      <SearchBox name="Find a title or author" words={query.q} onChange={(q) => setQuery({ ...query, q, offset: 0 })} />
      <Loaded from={found}>
        {({ books, total }) => (
          <>
            {!total && <Empty title="No book matches" />}
            <ul class="grid">
              {books.map(({ book, image }) => (
                <li key={book.id}>
                  <a href={siteUrl(`books/${book.id}`)}>
                    <Thumbnail image={image} />
                    <cite dir="auto">{titleOf(book)}</cite>
                    <small>{bylineOf(book)}</small>
                    <small>{plural(book.page_count, "page") + (book.has_scans ? "" : ", no scans")}</small>
                  </a>
                </li>
              ))}
            </ul>
            <Pager offset={query.offset} total={total} onChange={(offset) => setQuery({ ...query, offset })} />
          </>
        )}
      </Loaded>
    </>
  );
}
