import type { Label, Span } from "../api/types";
import { labelName } from "../format";

const MOST_SPANS = 4;
const MOST_CHARACTERS = 30;

function describe(
  { start, end, label, note, unsure, text_changed }: Span,
  characters: string[],
  labels: Label[],
): string {
  const words = characters.slice(start, Math.min(end, start + MOST_CHARACTERS)).join("");
  let about = labelName(label, labels);
  if (unsure) about += "?";
  if (text_changed) about += ", text corrected";
  if (note) about += `: ${note}`;
  return `${words} (${about})`;
}

/** The first few spans in words. Those with a note or a mark come first. */
export function excerpt(spans: Span[], text: string, labels: Label[]): string {
  const characters = [...text];
  const flagged = spans.filter((span) => span.note || span.unsure || span.text_changed);
  const plain = spans.filter((span) => !flagged.includes(span));
  const shown = [...flagged, ...plain].slice(0, MOST_SPANS).map((span) => describe(span, characters, labels));
  if (spans.length > MOST_SPANS) shown.push("…");
  return shown.join(", ");
}
