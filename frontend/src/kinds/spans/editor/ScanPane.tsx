import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Label, Page } from "../../../api/types";
import { titleOf } from "../../../format";
import { headingOf } from "../../../pages/places";
import { useWindowEvent } from "../../../ui/windowEvents";
import { ScanDimming } from "./Dimming";
import type { Highlights } from "./details/relations";
import { dragToSelect, type Locate, unitAt } from "./dragging";
import type { Box, Extent } from "./pageText";
import { SpanEditor } from "./spanEditor";

interface Props {
  page: Page;
  editor: SpanEditor;
  labels: Label[];
  highlights: Highlights;
  /** The word boxes were measured on this picture, so they can be drawn over it. */
  linked: boolean;
  zoomed: boolean;
  pointed: Extent | undefined;
  onPoint: (token: Extent | undefined) => void;
}

const outline = (boxes: Box[]): string => boxes.map(([l, t, r, b]) => `M${l} ${t}H${r}V${b}H${l}z`).join("");

/** An unbroken band in the margin, to the left of a region's lines. */
function marginBand(lines: Box[], pageWidth: number): Box[] {
  const gap = pageWidth / 45;
  const left = Math.min(...lines.map((box) => box[0])) - gap;
  return lines.map(([, top, , bottom], index) => {
    const nextTop = lines[index + 1]?.[1] ?? 0;
    return [left, top, left + gap / 4, Math.max(bottom, nextTop)];
  });
}

export function ScanPane({ page, editor, labels, highlights, linked, zoomed, pointed, onPoint }: Props): VNode {
  const { pageText } = editor;
  const marks = editor.marks.value;
  const selection = editor.selection.value;
  const [failed, setFailed] = useState(false);
  useWindowEvent("online", () => setFailed(false));
  const overlay = useRef<SVGSVGElement>(null);
  const selected = useRef<SVGPathElement>(null);
  useEffect(() => {
    if (zoomed) selected.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [zoomed, selection.start, selection.end]);

  // One path for a label's spans, however many, and one for its suggestions.
  const spans = useMemo(
    () =>
      labels.flatMap((label) =>
        [false, true].map((suggested) => {
          const alike = marks.filter((mark) => mark.label === label.id && Boolean(mark.suggested) === suggested);
          const own = alike.map((mark) => pageText.boxesOf(mark));
          const look = { key: `${label.id}/${suggested}`, style: { color: label.colour }, "data-suggested": suggested };
          if (suggested && !own.length) return null;
          if (!label.region) return <path {...look} class="entity" d={outline(own.flat())} />;
          return <path {...look} d={outline(own.flatMap((lines) => marginBand(lines, page.width)))} />;
        }),
      ),
    [marks, labels, pageText, page.width],
  );

  const locate: Locate = (event, nearest) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      overlay.current!.getScreenCTM()!.inverse(),
    );
    return pageText.offsetAtPoint(point.x, point.y, nearest ? Infinity : page.width / 100);
  };

  const around = (extents: Extent[]): string => outline(extents.flatMap((extent) => pageText.boxesOf(extent)));
  let picture = page.image;
  if (failed) picture += "&drawn=true";
  if (zoomed) picture += "&size=full";
  return (
    <div class="span-scan" data-zoomed={zoomed}>
      <div class="leaf" style={{ "--shape": `${page.width} / ${page.height}` }}>
        <img src={picture} alt={`${headingOf(page)} of ${titleOf(page.book)}`} onError={() => setFailed(true)} />
        {linked && (
          <svg
            ref={overlay}
            viewBox={`0 0 ${page.width} ${page.height}`}
            aria-hidden="true"
            onPointerDown={(down) => down.button === 0 && dragToSelect(editor, down, locate)}
            onPointerMove={(event) => event.buttons || onPoint(unitAt(editor, event, locate, false))}
            onPointerLeave={() => onPoint(undefined)}
          >
            <ScanDimming page={page} pageText={pageText} />
            {spans}
            {highlights.alike.length > 0 && <path class="alike" d={around(highlights.alike)} />}
            {highlights.related.size > 0 && <path class="related" d={around([...highlights.related.keys()])} />}
            <path ref={selected} class="selected" d={outline(pageText.boxesOf(selection))} />
            <path class="pointed" d={outline(pointed ? pageText.boxesOf(pointed) : [])} />
          </svg>
        )}
      </div>
      {(failed || !page.has_scan) && (
        <span class="tag">{failed ? "The scan did not load" : "No scan"} · drawn from the text</span>
      )}
    </div>
  );
}
