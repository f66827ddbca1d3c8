import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Book } from "../api/types";
import { bylineOf, plural, titleOf } from "../format";
import { siteUrl } from "../paths";
import { usePoemCount } from "../poems/PoemList";
import { ActionButton } from "../ui/forms";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { Thumbnail } from "../ui/Thumbnail";

function Pages({ book }: { book: Book }): VNode {
  const { query, route } = useLocation();
  const offset = Number(query.from) || 0;
  const params = { path: { book_id: book.id }, query: { offset, limit: PER_SCREEN } };
  const pages = useQuery(apiQuery("/api/books/{book_id}/pages/", { params }));
  return (
    <Loaded from={pages}>
      {(thumbnails) => (
        <>
          <ul class="grid pages">
            {thumbnails.map(({ index, leaf, image }) => (
              <li key={index}>
                <a href={siteUrl(`books/${book.id}/pages/${index}`)}>
                  <Thumbnail image={image} />
                  <small>leaf {leaf}</small>
                </a>
              </li>
            ))}
          </ul>
          <Pager
            offset={offset}
            total={book.page_count}
            onChange={(to) => route(siteUrl(`books/${book.id}?from=${to}`))}
          />
        </>
      )}
    </Loaded>
  );
}

function PoemsLink({ book }: { book: Book }): VNode | null {
  const poems = usePoemCount(book.collection, book.id);
  return poems ? (
    <a class="button" href={siteUrl(`collections/${book.collection}/poems?book=${book.id}`)}>
      {plural(poems, "poem")} found
    </a>
  ) : null;
}

export function BookScreen({ id }: { id: number }): VNode {
  const { user } = useSignedIn();
  const { route } = useLocation();
  const params = { path: { book_id: id } };
  const found = useQuery(apiQuery("/api/books/{book_id}/", { params }));
  async function remove(book: Book): Promise<void> {
    if (!confirm(`Delete “${titleOf(book)}” and its scans from this site?`)) return;
    await call(api.DELETE("/api/books/{book_id}/", { params }));
    route(siteUrl(`collections/${book.collection}`));
  }
  return (
    <Shell title={found.data ? titleOf(found.data) : "Book"}>
      <Loaded from={found}>
        {(book) => (
          <>
            <header class="heading">
              <div>
                <a class="back-link" href={siteUrl(`collections/${book.collection}`)}>
                  ‹ Collection
                </a>
                <h1 dir="auto">{titleOf(book)}</h1>
                <p class="muted">
                  {[bylineOf(book), plural(book.page_count, "page"), book.identifier].filter(Boolean).join(" · ")}
                  {!book.has_scans && " · no scans, so its pages are drawn from the text"}
                </p>
              </div>
              <PoemsLink book={book} />
              {user.site_admin && <ActionButton onClick={() => remove(book)}>Delete</ActionButton>}
            </header>
            <Pages book={book} />
          </>
        )}
      </Loaded>
    </Shell>
  );
}
