/** Saying where something stands in a book: by its printed page number if that is known, and by its leaf. */

export interface PagePlace {
  leaf: number;
  printed_number: string;
}

export interface PoemPlace {
  leaves: number[];
  printed_numbers: string[];
}

export const NUMBER_SOURCES: Record<string, string> = {
  files: "From the book’s files",
  inferred: "Inferred from the running numbers",
  corrected: "Corrected by a person",
};

/** Such as “p. 43”, “pp. 43–45” or “f. 3r”. It is empty unless both ends are known. */
export function printedRange(first: string, last: string): string {
  if (!first || !last) return "";
  const range = (first === last ? first : `${first}–${last}`).replaceAll("f. ", "");
  const letter = /^f\. |\d[rv]$/.test(first) ? "f" : "p";
  return `${letter.repeat(range.includes("–") ? 2 : 1)}. ${range}`;
}

export const leafRange = (first: number, last: number): string =>
  first === last ? `leaf ${first}` : `leaves ${first}–${last}`;

/** The printed pages alone or, where they are not known, the leaves. */
export const citedPages = ({ leaves, printed_numbers }: PoemPlace): string =>
  printedRange(printed_numbers[0]!, printed_numbers.at(-1)!) || leafRange(leaves[0]!, leaves.at(-1)!);

/** Such as “pp. 43–44 (leaves 57–58)”. */
export function pagesOf(place: PoemPlace): string {
  const leaves = leafRange(place.leaves[0]!, place.leaves.at(-1)!);
  const cited = citedPages(place);
  return cited === leaves ? leaves : `${cited} (${leaves})`;
}

/** Such as “p. 43 (leaf 57)”, or “leaf 57”. */
export const placeOf = ({ leaf, printed_number }: PagePlace): string =>
  pagesOf({ leaves: [leaf], printed_numbers: [printed_number] });

/** The same, to begin a sentence or a heading. */
export const headingOf = (page: PagePlace): string => placeOf(page).replace(/^leaf/, "Leaf");
