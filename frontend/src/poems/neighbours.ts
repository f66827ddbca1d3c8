import { api, call } from "../api/client";
import type { Poem } from "../api/types";
import { RESULTS_PER_SCREEN, searchOf } from "../search/searchParams";
import { PER_SCREEN } from "../ui/Pager";
import type { UrlParams } from "../ui/urlParams";
import { filterOf } from "./filters";
import { poemAddress } from "./PoemCards";

async function resultAt(collection_id: number, urlParams: UrlParams, offset: number): Promise<string | undefined> {
  const params = { path: { collection_id }, query: { ...searchOf(urlParams), offset, limit: 1 } };
  const [hit] = (await call(api.GET("/api/collections/{collection_id}/search/", { params }))).hits;
  return hit?.poem ? poemAddress(hit.excerpt.page.book.id, hit.poem) : undefined;
}

async function listedAt(collection_id: number, urlParams: UrlParams, offset: number): Promise<string | undefined> {
  const params = { path: { collection_id }, query: { ...filterOf(urlParams), offset, limit: 1 } };
  const [poem] = (await call(api.GET("/api/collections/{collection_id}/poems/", { params }))).poems;
  return poem && poemAddress(poem.book.id, poem.number);
}

/**
 * The address of the poem `by` places further on. That is in the search results or the list that this poem was opened
 * from, or else in its book.
 */
export async function neighbourOf(poem: Poem, urlParams: UrlParams, by: number): Promise<string | undefined> {
  const { book, number } = poem.summary;
  if (urlParams.at === undefined) {
    const wanted = number + by;
    if (wanted < 1 || wanted > poem.poems_in_book) return undefined;
    return poemAddress(book.id, wanted);
  }
  const offset = Number(urlParams.at) + by;
  if (offset < 0) return undefined;
  const findAt = urlParams.searched ? resultAt : listedAt;
  const address = await findAt(book.collection, urlParams, offset);
  // The link back to the list must lead to the screenful that has this poem.
  const perScreen = urlParams.searched ? RESULTS_PER_SCREEN : PER_SCREEN;
  const from = offset - (offset % perScreen);
  return address && `${address}?${new URLSearchParams({ ...urlParams, from: String(from), at: String(offset) })}`;
}
