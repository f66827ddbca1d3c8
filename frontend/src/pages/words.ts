import { skipToken, useQuery, type UseQueryResult } from "@tanstack/preact-query";
import { api, call } from "../api/client";
import type { Page, Words } from "../api/types";
import { cachedLoader } from "../cachedLoader";
import { preload } from "./preload";

const KEPT = 16;

/** The tokens and word boxes of a page. They are remembered, so that held tasks can be labelled with no connection. */
export const wordsOf = cachedLoader(KEPT, (page_id: number) =>
  call(api.GET("/api/pages/{page_id}/words/", { params: { path: { page_id } } })),
);

/** A page imported as plain text has no picture worth showing beside that text. */
export const hasPicture = (page: Page, words: Words): boolean => page.has_scan || !words.boxes_made_up;

export function preloadPage(page: Page, known?: Words): void {
  wordsOf(page.id, known).then(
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
    queryKey: ["words of page", page?.id],
    queryFn: page ? () => wordsOf(page.id) : skipToken,
  });
  return { words: query.data ?? (page && wordsOf.ready(page.id)), query };
}
