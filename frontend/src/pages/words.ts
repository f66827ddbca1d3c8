import { skipToken, useQuery, type UseQueryResult } from "@tanstack/preact-query";
import { api, call } from "../api/client";
import type { Page, Words } from "../api/types";
import { cachedLoader } from "../cachedLoader";
import { preload } from "./preload";

const KEPT = 16;

type PageVersion = Pick<Page, "id" | "text_version">;

const keyOf = (page: PageVersion): string => `${page.id}/${page.text_version}`;

const loadedWords = cachedLoader(KEPT, (key: string) => {
  const [page_id, text_version] = key.split("/").map(Number);
  const params = { path: { page_id: page_id! }, query: { text_version } };
  return call(api.GET("/api/pages/{page_id}/words/", { params }));
});

/**
 * The tokens and word boxes of that version of a page's text. They are remembered, so that held tasks can be labelled
 * with no connection.
 */
export const wordsOf = (page: PageVersion, known?: Words): Promise<Words> => loadedWords(keyOf(page), known);

/** A page imported as plain text has no picture worth showing beside that text. */
export const hasPicture = (page: Page, words: Words): boolean => page.has_scan || !words.boxes_made_up;

export function preloadPage(page: Page, known?: Words): void {
  wordsOf(page, known).then(
    (words) => hasPicture(page, words) && preload(page.image),
    () => "it is asked for again when the page comes up",
  );
}

export interface LoadedWords {
  words: Words | undefined;
  query: UseQueryResult<Words>;
}

/** Words that are remembered are returned on the first render, a frame or two before the query would have them. */
export function useWords(page: Page | undefined): LoadedWords {
  const query = useQuery({
    queryKey: ["words of page", page && keyOf(page)],
    queryFn: page ? () => wordsOf(page) : skipToken,
  });
  return { words: query.data ?? (page && loadedWords.ready(keyOf(page))), query };
}
