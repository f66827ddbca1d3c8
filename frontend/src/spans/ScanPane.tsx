import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Label, Page } from "../api/types";
import { titleOf } from "../format";
import { useWindowEvent } from "../ui/windowEvents";
import { dragToSelect, type Locate, unitAt } from "./dragging";
import type { Editor } from "./editor";
import type { Box, Extent } from "./sheet";

interface Props {
  page: Page;
  editor: Editor;
  labels: Label[];
  /** The word boxes belong to this picture. */
  linked: boolean;
  zoomed: boolean;
  pointed: Extent | undefined;
  onPoint: (token: Extent | undefined) => void;
}

const outline = (boxes: Box[]): string => boxes.map(([l, t, r, b]) => `M${l} ${t}H${r}V${b}H${l}z`).join("");

export function ScanPane({ page, editor, labels, linked, zoomed, pointed, onPoint }: Props): VNode {
  const { sheet, marks, selection } = editor;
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
          const own = alike.map((mark) => sheet.boxesOf(mark));
          const look = { key: `${label.id}/${suggested}`, style: { color: label.colour }, "data-suggested": suggested };
          if (suggested && !own.length) return null;
          if (!label.region) return <path {...look} class="entity" d={outline(own.flat())} />;
          const side = page.width / 90;
          const bands = own.flatMap((lines) => {
            const left = Math.min(...lines.map((box) => box[0])) - 2 * side;
            return lines.map(([, top, , bottom], n): Box => [
              left,
              top,
              left + side / 2,
              Math.max(bottom, lines[n + 1]?.[1] ?? 0),
            ]);
          });
          return <path {...look} d={outline(bands)} />;
        }),
      ),
    [marks, labels, sheet, page.width],
  );

  const locate: Locate = (event, nearest) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      overlay.current!.getScreenCTM()!.inverse(),
    );
    return sheet.offsetAtPoint(point.x, point.y, nearest ? Infinity : page.width / 100);
  };

  const picture = page.image + (failed ? "&drawn=true" : "") + (zoomed ? "&size=full" : "");
  return (
    <div class="span-scan" data-zoomed={zoomed}>
      <div class="leaf" style={{ "--shape": `${page.width} / ${page.height}` }}>
        <img src={picture} alt={`Leaf ${page.leaf} of ${titleOf(page.book)}`} onError={() => setFailed(true)} />
        {linked && (
          <svg
            ref={overlay}
            viewBox={`0 0 ${page.width} ${page.height}`}
            aria-hidden="true"
            onPointerDown={(down) => down.button === 0 && dragToSelect(editor, down, locate)}
            onPointerMove={(event) => event.buttons || onPoint(unitAt(editor, event, locate, false))}
            onPointerLeave={() => onPoint(undefined)}
          >
            {spans}
            <path ref={selected} class="selected" d={outline(sheet.boxesOf(selection))} />
            <path class="pointed" d={outline(pointed ? sheet.boxesOf(pointed) : [])} />
          </svg>
        )}
      </div>
      {(failed || !page.has_scan) && (
        <span class="tag">{failed ? "The scan did not load" : "No scan"} · drawn from the text</span>
      )}
    </div>
  );
}
