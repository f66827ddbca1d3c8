import type { VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Page } from "../../../api/types";
import { plural } from "../../../format";
import type { PageText } from "./pageText";
import { columnsOf, isDimmed, isInside } from "./part";
import type { SpanEditor } from "./spanEditor";

/** Goes in the scan's overlay. It dims all but the part, and outlines that. */
export function ScanDimming({ page, pageText }: { page: Page; pageText: PageText }): VNode | null {
  const mask = useId();
  const windows = useMemo(() => {
    const margin = page.width / 500;
    const columns = (pageText.part ?? []).flatMap((stretch) => columnsOf(pageText.boxesOf(stretch)));
    return columns.map(([left, top, right, bottom]) => ({
      x: left - 5 * margin,
      y: top - margin,
      width: right - left + 10 * margin,
      height: bottom - top + 2 * margin,
    }));
  }, [pageText, page.width]);
  if (!pageText.part) return null;
  const whole = { width: page.width, height: page.height };
  return (
    <g class="dimming">
      <mask id={mask}>
        <rect {...whole} fill="white" />
        {windows.map((each, index) => (
          <rect key={index} {...each} fill="black" />
        ))}
      </mask>
      <g mask={`url(#${mask})`}>
        <rect {...whole} class="dimmed" />
        {windows.map((each, index) => (
          <rect key={index} {...each} class="part-edge" />
        ))}
      </g>
    </g>
  );
}

/** Says in words what the dimming means, and why a selection cannot be marked. */
export function PartNotice({ editor }: { editor: SpanEditor }): VNode | null {
  const { pageText } = editor;
  const { part } = pageText;
  if (!pageText.blocks.some((line) => isDimmed(part, line) && pageText.trimmed(line))) return null;
  const outside = editor.made.value.filter((mark) => !isInside(part, mark));
  if (outside.length) {
    return (
      <p class="notice warning" role="status">
        <span>
          <button class="link" onClick={() => editor.activate(outside[0])}>
            {plural(outside.length, "span")} in dimmed text
          </button>{" "}
          must be shortened or deleted before you save.
        </span>
      </p>
    );
  }
  const canBeMarked = isInside(part, editor.selection.value);
  return (
    <p class={canBeMarked ? "part-notice" : "notice warning"} role="status">
      {canBeMarked
        ? "Leave the dimmed lines: they are not part of this project."
        : "The selection takes in dimmed lines, so it cannot be marked."}
    </p>
  );
}
