import type { VNode } from "preact";
import { api, call } from "../api/client";
import { useResource } from "../api/hooks";
import type { Page } from "../api/types";
import { Outline } from "../pages/MarkedPage";

export function LitWords({ page, q }: { page: Page; q: string }): VNode {
  const params = { path: { page_id: page.id }, query: { q } };
  const found = useResource(() => call(api.GET("/api/pages/{page_id}/lit/", { params })), page.id);
  return <Outline page={page} marks={{ asked: found.data?.boxes ?? [] }} />;
}
