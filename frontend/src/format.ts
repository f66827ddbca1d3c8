import type { Book, Candidate, Collection, Label } from "./api/types";

export const count = (value: number): string => value.toLocaleString("en");

/** Such as “1 page” or “3 queries”. The noun must have a regular plural. */
export function plural(value: number, noun: string): string {
  if (value === 1) return `1 ${noun}`;
  const stem = noun.replace(/(?<![aeiou])y$/, "ie");
  return `${count(value)} ${stem}s`;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** With a typographic minus sign, which a value that rounds to zero does not get. */
export function decimal(value: number | null, digits = 2): string {
  if (value === null) return "undefined";
  const rounded = value.toFixed(digits);
  return rounded.replace("-", Number(rounded) === 0 ? "" : "−");
}

/** For a table, where a dash stands for no value. */
export const measured = (value?: number | null): string => (typeof value === "number" ? decimal(value, 3) : "–");

/** The date and time, or the time alone if it is today. */
export function when(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

export const titleOf = (book: Book): string => book.title || book.identifier;

export const bylineOf = (book: Book): string => [book.creator, book.year].filter(Boolean).join(", ");

export const languageOf = ({ language }: Book): string =>
  language && (new Intl.DisplayNames("en", { type: "language" }).of(language) ?? language);

/** A query and the titles, or first lines, of the poems that were found for it. */
export function candidateName({ query, passages }: Candidate): string {
  const titles = passages.map(({ title, text }) => `“${title || text.trim().split("\n")[0]}”`);
  return `${query}: ${titles.join(" against ")}`;
}

/** A date with no time, such as 2031-01-31, is the same day everywhere. */
export const day = (date: string): string =>
  new Date(`${date}T00:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

export const isPast = (date: string): boolean => new Date(`${date}T23:59:59`) < new Date();

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

export const capital = (words: string): string => words.replace(/^./, (first) => first.toUpperCase());

export const labelName = (id: number | null, labels: Label[]): string =>
  labels.find((label) => label.id === id)?.name ?? "Another label";

export const sizeOf = ({ books, pages }: Collection): string => `${plural(books, "book")}, ${plural(pages, "page")}`;
