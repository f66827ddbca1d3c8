import { siteUrl } from "../paths";

/** The screen on which a page's text is corrected, perhaps opened at one line, counted from 0. */
export function correctPath(book: number, index: number, line?: number): string {
  const address = siteUrl(`books/${book}/pages/${index}/correct`);
  return line === undefined ? address : `${address}?line=${line}`;
}
