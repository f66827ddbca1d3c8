import { api, call } from "../api/client";
import type { Poem } from "../api/types";
import { RESULTS_PER_SCREEN, searchOf } from "../search/asking";
import { PER_SCREEN } from "../ui/Pager";
import { poemAddress } from "./PoemCards";
import { filterOf } from "./PoemList";

type Asked = Record<string, string>;

async function resultAt(collection_id: number, asked: Asked, offset: number): Promise<string | undefined> {
  const params = { path: { collection_id }, query: { ...searchOf(asked), offset, limit: 1 } };
  const [hit] = (await call(api.GET("/api/collections/{collection_id}/search/", { params }))).hits;
  return hit?.poem ? poemAddress(hit.excerpt.page.book.id, hit.poem) : undefined;
}

async function listedAt(collection_id: number, asked: Asked, offset: number): Promise<string | undefined> {
  const params = { path: { collection_id }, query: { ...filterOf(asked), offset, limit: 1 } };
  const [poem] = (await call(api.GET("/api/collections/{collection_id}/poems/", { params }))).poems;
  return poem && poemAddress(poem.book.id, poem.number);
}

/** The address of the poem so many steps on: in the results or the list that this was opened from, or else in its book. */
export async function neighbourOf(poem: Poem, asked: Asked, by: number): Promise<string | undefined> {
  const { book, number } = poem.summary;
  if (asked.at === undefined) {
    return number + by >= 1 && number + by <= poem.poems_in_book ? poemAddress(book.id, number + by) : undefined;
  }
  const offset = Number(asked.at) + by;
  if (offset < 0) return undefined;
  const address = await (asked.searched ? resultAt : listedAt)(book.collection, asked, offset);
  // So that the way back leads to the screenful that has it.
  const from = offset - (offset % (asked.searched ? RESULTS_PER_SCREEN : PER_SCREEN));
  return address && `${address}?${new URLSearchParams({ ...asked, from: String(from), at: String(offset) })}`;
}
