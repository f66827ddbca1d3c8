import type { Label, Span } from "../api/types";

const MOST_SPANS = 4;
const MOST_CHARACTERS = 30;

/** The first few spans in words, those with a note or a doubt first. */
export function excerpt(spans: Span[], text: string, labels: Label[]): string {
  const characters = [...text];
  const shown = spans
    .toSorted((a, b) => Number(Boolean(b.note || b.unsure)) - Number(Boolean(a.note || a.unsure)))
    .slice(0, MOST_SPANS)
    .map(({ start, end, label, note, unsure }) => {
      const words = characters.slice(start, Math.min(end, start + MOST_CHARACTERS)).join("");
      const name = labels.find(({ id }) => id === label)?.name;
      return `${words} (${name}${unsure ? "?" : ""}${note ? `: ${note}` : ""})`;
    });
  return [...shown, ...(spans.length > MOST_SPANS ? ["…"] : [])].join(", ");
}
