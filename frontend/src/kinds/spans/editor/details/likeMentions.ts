import { type Extent, overlap, type PageText } from "../pageText";
import type { Mark, SpanEditor } from "../spanEditor";
import { type Title, titleAtEnd } from "./titles";

/** Equal for words that differ only in case, accents, punctuation and line ends. */
export function wordsKey(words: string): string {
  const plain = words
    .replace(/-\n\s*(?=\p{Ll})/gu, "")
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();
  return plain.match(/[\p{L}\p{N}\p{M}]+/gu)?.join(" ") ?? plain;
}

/** The page's other spans and suggestions that have the same words and label. */
export function marksAlike({ marks, pageText }: SpanEditor, mark: Mark): Mark[] {
  const key = wordsKey(pageText.slice(mark));
  return marks.value.filter(
    (other) => other.id !== mark.id && other.label === mark.label && wordsKey(pageText.slice(other)) === key,
  );
}

/** The same words where they have no span with this label, and are not part of a longer one. */
export function unmarkedAlike({ marks, pageText }: SpanEditor, mark: Mark): Extent[] {
  const sameLabel = marks.value.filter(({ label }) => label === mark.label);
  return pageText.occurrences(mark).filter((place) => !sameLabel.some((other) => overlap(other, place)));
}

export const titleBefore = ({ text }: PageText, { start }: Extent): Title | undefined =>
  titleAtEnd(text.slice(0, start));
