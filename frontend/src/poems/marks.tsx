import type { VNode } from "preact";
import type { PoemSummary } from "../api/types";
import { percent, when } from "../format";

/** Below this quality, a page's OCR is called poor. */
export const POOR_OCR = 0.8;

export const AUTHOR_SOURCES: Record<string, string> = {
  signature: "from its signature",
  heading: "from a heading",
  book: "the book’s author",
  person: "typed by a person",
};

export const nameOf = ({ title, text }: { title: string; text: string }): string => title || text.split("\n")[0]!;

export function Author({ of }: { of: Pick<PoemSummary, "author" | "author_source"> }): VNode {
  if (!of.author) return <small class="poem-author">No author</small>;
  return (
    <span class="poem-author">
      <bdi>{of.author}</bdi> <small>· {AUTHOR_SOURCES[of.author_source]}</small>
    </span>
  );
}

type Check = Pick<PoemSummary, "checked_by" | "checked_at" | "changed_since_check">;

export function CheckTag({ of: { checked_by, checked_at, changed_since_check } }: { of: Check }): VNode {
  const time = checked_at ? when(checked_at) : undefined;
  if (changed_since_check) {
    return (
      <span class="tag queued" title={time}>
        Changed since {checked_by ? `${checked_by} checked it` : "it was checked"}
      </span>
    );
  }
  if (!checked_by) return <span class="tag">Unchecked</span>;
  return (
    <span class="tag done" title={time}>
      ✓ Checked by {checked_by}
    </span>
  );
}

export function OcrTag({ quality }: { quality: number | null | undefined }): VNode | null {
  if (typeof quality !== "number") return null;
  const isPoor = quality < POOR_OCR;
  return (
    <span class={isPoor ? "tag queued" : "tag"} title="OCR quality: the share of the text that is shaped like words">
      {isPoor ? "Poor OCR" : "OCR"} {percent(quality)}
    </span>
  );
}
