import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../api/queries";
import type { Page } from "../api/types";
import { Outline } from "../pages/MarkedPage";

/** Highlights the words of a search on the scan of a page. */
export function Highlights({ page, q }: { page: Page; q: string }): VNode {
  const params = { path: { page_id: page.id }, query: { q } };
  const found = useQuery(apiQuery("/api/pages/{page_id}/lit/", { params }));
  return <Outline page={page} marks={{ asked: found.data?.boxes ?? [] }} />;
}
