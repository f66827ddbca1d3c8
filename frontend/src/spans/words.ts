import { api, call } from "../api/client";
import type { Page, Words } from "../api/types";
import { preload } from "../pages/preload";
import { remembering } from "../remembering";

const KEPT = 16;

/** Remembered, so that the pages in hand can be labelled with no connection. */
export const wordsOf = remembering(KEPT, (page_id: number) =>
  call(api.GET("/api/pages/{page_id}/words/", { params: { path: { page_id } } })),
);

/** A drawing of plain text would only say the same thing twice. */
export const hasPicture = (page: Page, words: Words): boolean => page.has_scan || !words.boxes_made_up;

export function getReady(page: Page, known?: Words): void {
  wordsOf(page.id, known).then(
    (words) => hasPicture(page, words) && preload(page.image),
    () => "it is asked for again when the page comes up",
  );
}
