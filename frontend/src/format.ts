import type { Book, Label } from "./api/types";

export const count = (value: number): string => value.toLocaleString("en");

export const plural = (value: number, noun: string): string =>
  `${count(value)} ${value === 1 ? noun : `${noun.replace(/(?<![aeiou])y$/, "ie")}s`}`;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const decimal = (value: number | null, digits = 2): string =>
  value === null
    ? "undefined"
    : value
        .toFixed(digits)
        .replace(/^-(?=[0.]*$)/, "")
        .replace("-", "−");

/** For a table, where a dash stands for no value. */
export const measured = (value?: number | null): string => (typeof value === "number" ? decimal(value, 3) : "–");

export function when(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

export const titleOf = (book: Book): string => book.title || book.identifier;

export const bylineOf = (book: Book): string => [book.creator, book.year].filter(Boolean).join(", ");

/** An answer in a word: its label's name, or what was done instead. */
export function verdictOf(answer: { status: string; label: number | null; spans: unknown[] }, labels: Label[]): string {
  if (answer.status !== "labelled") return answer.status === "skipped" ? "Skipped" : "Undone";
  if (answer.label === null) return answer.spans.length ? plural(answer.spans.length, "span") : "Nothing here";
  return labelName(answer.label, labels);
}

/** A date with no time, such as 2031-01-31, is the same day everywhere. */
export const day = (date: string): string =>
  new Date(`${date}T00:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

export const isPast = (date: string): boolean => new Date(`${date}T23:59:59`) < new Date();

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const capital = (words: string): string => words.replace(/^./, (first) => first.toUpperCase());

export const labelName = (id: number | null, labels: Label[]): string =>
  labels.find((label) => label.id === id)?.name ?? "Another label";
