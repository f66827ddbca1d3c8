import type { ComponentChildren, VNode } from "preact";
import { useQuery } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import { titleOf } from "../format";
import { siteUrl } from "../paths";
import { Download } from "../ui/Download";
import { ShortcutButton, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Loading, QueryProblem } from "../ui/states";
import { Mirador } from "./Mirador";

interface Props {
  book: number;
  /** From the site's root. */
  manifest: string;
  panel: "annotations" | "canvas";
  back: { name: string; path: string };
  /** Notices, which stand above the viewer. */
  children?: ComponentChildren;
}

/** A book in Mirador, filling the window. */
export function ViewerScreen({ book, manifest, panel, back, children }: Props): VNode {
  const { route } = useLocation();
  const found = useQuery(apiQuery("/api/books/{book_id}/", { params: { path: { book_id: book } } }));
  const title = found.data ? titleOf(found.data) : "";
  const leave = { key: "Escape", does: back.name, run: () => route(siteUrl(back.path)) };
  useTitle(title);
  useShortcuts([leave]);
  return (
    <div class="workbench">
      <header class="workbench-bar">
        <ShortcutButton of={leave} />
        <h1 class="viewer-title" dir="auto">
          {title || "Viewer"}
        </h1>
        {found.data && (
          <Download class="button" path={manifest} name="manifest.json">
            IIIF manifest
          </Download>
        )}
      </header>
      <main class="viewer-body">
        {children}
        {found.data && <Mirador key={manifest} manifest={manifest} panel={panel} />}
        {!found.data && (problemOf(found) ? <QueryProblem of={found} /> : <Loading />)}
      </main>
    </div>
  );
}
