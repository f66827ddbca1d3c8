import type { VNode } from "preact";
import type { Schemas } from "../api/types";
import { count, plural, titleOf } from "../format";
import { pagesOf } from "../pages/places";
import { siteUrl } from "../paths";

export type Work = Schemas["WorkInfo"];
export type WorkSummary = Schemas["WorkSummary"];
export type Printing = Schemas["PrintingInfo"];

export const WORK = "/api/works/{work_id}/";

export const workAddress = (id: number): string => siteUrl(`works/${id}`);

export const nameOf = ({ title, first_line }: WorkSummary | Printing): string => title || first_line;

/** Such as “1897” or “1897–1922”, and empty if no book has a year. */
export function yearsOf({ years }: WorkSummary): string {
  return [...new Set([years[0], years.at(-1)])].join("–");
}

export function booksOf({ books, whole_books }: WorkSummary): string {
  if (whole_books === books) return plural(books, "book");
  return `${plural(books, "book")}, whole in ${count(whole_books)}`;
}

/** Enough to tell a printing from the others of its work. */
export function printingName(printing: Printing): string {
  return [printing.book.year, titleOf(printing.book), pagesOf(printing)].filter(Boolean).join(" · ");
}

export function ExtentTag({ of: { extent } }: { of: Printing }): VNode {
  if (extent === "run_together") {
    return (
      <span class="tag queued" title="It holds two poems that other books print apart. Its bounds may be wrong.">
        Run together
      </span>
    );
  }
  return extent === "excerpt" ? <span class="tag">Excerpt</span> : <span class="tag positive">Whole</span>;
}

export function WorkLine({ work }: { work: WorkSummary }): VNode {
  return (
    <span class="work-line">
      <cite dir="auto">{nameOf(work)}</cite>
      <small dir="auto">
        {[work.title && work.first_line, work.author, booksOf(work), yearsOf(work)].filter(Boolean).join(" · ")}
      </small>
    </span>
  );
}
