import { siteUrl } from "../../paths";

/** The editor opens on the poem that has this line, or else on the nearest poem of the page, if it has one. */
export function editorAddress(book: number, page: number, line = 0, show = page): string {
  const query = new URLSearchParams({ page: String(page), line: String(line) });
  if (show !== page) query.set("show", String(show));
  return siteUrl(`books/${book}/poem-editor?${query}`);
}
