import type { Schemas } from "../api/types";

type DoubtfulWord = Schemas["DoubtfulWord"];

/** A doubtful word where it stands in the text on screen. Its offsets are those of a JavaScript string. */
export interface Doubt extends DoubtfulWord {
  end: number;
}

export interface Cursor {
  line: number;
  offset: number;
}

/** The copy of a whole word that is nearest to where it stood, since typing may have moved it or mended it. */
function locate(doubt: DoubtfulWord, text: string): Doubt[] {
  const stood = [...text].slice(0, doubt.start).join("").length;
  const isLetter = (at: number): boolean => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  const starts = [];
  for (let at = text.indexOf(doubt.word); at >= 0; at = text.indexOf(doubt.word, at + 1)) {
    if (!isLetter(at - 1) && !isLetter(at + doubt.word.length)) starts.push(at);
  }
  const [start] = starts.sort((a, b) => Math.abs(a - stood) - Math.abs(b - stood));
  return start === undefined ? [] : [{ ...doubt, start, end: start + doubt.word.length }];
}

/** The doubtful words that are still in these lines, in reading order. */
export function doubtsIn(words: DoubtfulWord[], lines: string[]): Doubt[] {
  const found = words.flatMap((word) => locate(word, lines[word.line] ?? ""));
  found.sort((a, b) => a.line - b.line || a.start - b.start);
  return found.filter((doubt, at) => doubt.line !== found[at - 1]?.line || doubt.start >= found[at - 1]!.end);
}

export const doubtAt = (doubts: Doubt[], { line, offset }: Cursor): Doubt | undefined =>
  doubts.find((doubt) => doubt.line === line && doubt.start <= offset && offset <= doubt.end);

export function doubtBeyond(doubts: Doubt[], { line, offset }: Cursor, backwards: boolean): Doubt | undefined {
  if (backwards) return doubts.findLast((doubt) => doubt.line < line || (doubt.line === line && doubt.end < offset));
  return doubts.find((doubt) => doubt.line > line || (doubt.line === line && doubt.start > offset));
}

export function whyDoubted({ reason, confidence }: Doubt): string {
  if (reason === "confidence") return `The OCR was only ${confidence}% sure of it.`;
  return reason === "vocabulary"
    ? "This book nearly always spells it otherwise."
    : "It has characters that words seldom mix.";
}

export interface Mending {
  error: string;
  replacement: string;
}

/** The words in which two readings of a line differ, as an error to mend elsewhere. */
export function changedWords(before: string, after: string): Mending | undefined {
  const [old, now] = [before, after].map((text) => text.split(/([^\p{L}\p{M}\p{N}])/u)) as [string[], string[]];
  while (old.length && old[0] === now[0]) [old, now].forEach((pieces) => pieces.shift());
  while (old.length && old.at(-1) === now.at(-1)) [old, now].forEach((pieces) => pieces.pop());
  const error = old.join("");
  return error ? { error, replacement: now.join("") } : undefined;
}
