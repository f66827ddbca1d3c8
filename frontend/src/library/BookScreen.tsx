import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { ApiError } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Book } from "../api/types";
import { bylineOf, count, languageOf, percent, plural, titleOf } from "../format";
import { Credit } from "../pages/Credit";
import { placeOf } from "../pages/places";
import { siteUrl } from "../paths";
import { editorAddress } from "../poems/editor/address";
import { POOR_OCR } from "../poems/marks";
import { pageQualityQuery } from "../poems/pageQuality";
import { usePoemCount } from "../poems/PoemList";
import { ActionButton } from "../ui/forms";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Thumbnail } from "../ui/Thumbnail";
import { PageNumbersDialog } from "./PageNumbers";

function Pages({ book }: { book: Book }): VNode {
  const { query, route } = useLocation();
  const offset = Number(query.from) || 0;
  const only = query.only === "poor" ? "poor" : "";
  const found = useQuery(pageQualityQuery(book.id));
  const show = (params: Record<string, string>): void =>
    route(siteUrl(`books/${book.id}?${new URLSearchParams(Object.entries(params).filter(([, value]) => value))}`));
  return (
    <Loaded from={found}>
      {(all) => {
        const poor = all.filter(({ ocr_quality }) => ocr_quality !== null && ocr_quality < POOR_OCR);
        const pages = only ? poor : all;
        return (
          <>
            {(poor.length > 0 || only) && (
              <Switch<"" | "poor">
                name="Pages"
                options={[
                  ["", "All pages"],
                  ["poor", `Poor OCR (${count(poor.length)})`],
                ]}
                value={only}
                onChange={(chosen) => show({ only: chosen })}
              />
            )}
            <ul class="grid pages">
              {pages.slice(offset, offset + PER_SCREEN).map(({ index, leaf, printed_number, image, ocr_quality }) => (
                <li key={index}>
                  <a href={siteUrl(`books/${book.id}/pages/${index}`)}>
                    <Thumbnail image={image} />
                    <small>
                      {placeOf({ leaf, printed_number })}
                      {ocr_quality !== null && (printed_number ? <br /> : " · ")}
                      {ocr_quality !== null && `OCR ${percent(ocr_quality)}`}
                    </small>
                  </a>
                </li>
              ))}
            </ul>
            <Pager offset={offset} total={pages.length} onChange={(to) => show({ only, from: String(to) })} />
          </>
        );
      }}
    </Loaded>
  );
}

function PoemsLink({ book }: { book: Book }): VNode | null {
  const poems = usePoemCount(book.collection, book.id);
  return poems ? (
    <>
      <a class="button" href={siteUrl(`collections/${book.collection}/poems?book=${book.id}`)}>
        {plural(poems, "poem")} found
      </a>
      <a class="button" href={`${editorAddress(book.id, 0)}&go=unchecked`}>
        Check the poems
      </a>
    </>
  ) : null;
}

export function BookScreen({ id }: { id: number }): VNode {
  const { user } = useSignedIn();
  const { route } = useLocation();
  const [numbering, setNumbering] = useState(false);
  const params = { path: { book_id: id } };
  const found = useQuery(apiQuery("/api/books/{book_id}/", { params }));
  async function remove(book: Book): Promise<void> {
    if (!confirm(`Delete “${titleOf(book)}” and its scans from this site?`)) return;
    const send = (with_corrections: boolean): Promise<unknown> =>
      call(api.DELETE("/api/books/{book_id}/", { params: { ...params, query: { with_corrections } } }));
    try {
      await send(false);
    } catch (error) {
      // Only the refusal that counts people's corrections has `saved`, and only that one can be overruled.
      if (!(error instanceof ApiError && error.saved)) throw error;
      if (!confirm(`${error.message} Delete it all the same?`)) return;
      await send(true);
    }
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
                  {[bylineOf(book), languageOf(book), plural(book.page_count, "page"), book.identifier]
                    .filter(Boolean)
                    .join(" · ")}
                  {!book.has_scans && " · no scans, so its pages are drawn from the text"}
                </p>
                <Credit book={book} />
              </div>
              <PoemsLink book={book} />
              <a class="button" href={siteUrl(`books/${book.id}/viewer`)}>
                Open in the viewer
              </a>
              <button onClick={() => setNumbering(true)}>Page numbers</button>
              {user.site_admin && <ActionButton onClick={() => remove(book)}>Delete</ActionButton>}
            </header>
            <Pages book={book} />
            {numbering && <PageNumbersDialog book={book} onClose={() => setNumbering(false)} />}
          </>
        )}
      </Loaded>
    </Shell>
  );
}
