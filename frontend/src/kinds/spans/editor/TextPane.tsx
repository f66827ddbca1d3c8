import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Label } from "../../../api/types";
import { Block } from "./Block";
import type { Highlights } from "./details/relations";
import type { Entities } from "./details/wording";
import { dragToSelect, follow, type Locate, unitAt } from "./dragging";
import { Geometry } from "./geometry";
import { drawings } from "./lanes";
import { type Extent, union } from "./pageText";
import { isDimmed } from "./part";
import { SpanEditor } from "./spanEditor";

interface Props {
  editor: SpanEditor;
  labels: Label[];
  entities: Entities;
  highlights: Highlights;
  pointed: Extent | undefined;
  onPoint: (token: Extent | undefined) => void;
  /** Lines were dragged over in the margin, and are now selected. */
  onLines: () => void;
  geometry: RefObject<Geometry | undefined>;
}

function highlight(name: string, ranges: Range[]): void {
  CSS.highlights.set(name, new Highlight(...ranges));
}

export function TextPane({ editor, labels, entities, highlights, pointed, onPoint, onLines, geometry }: Props): VNode {
  const { pageText, pendingName } = editor;
  const marks = editor.marks.value;
  const activeId = editor.activeId.value;
  const anchor = editor.anchor.value;
  const focus = editor.focus.value;
  const pane = useRef<HTMLDivElement>(null);
  const [layout, setLayout] = useState(0);
  const drawn = useMemo(
    () => drawings(pageText.blocks, marks, labels, entities, pendingName),
    [pageText, marks, labels, entities, pendingName],
  );

  useLayoutEffect(() => {
    const element = pane.current!;
    geometry.current = new Geometry(element, pageText);
    element.focus({ preventScroll: true });
    if (pageText.part) geometry.current.revealAtTop(pageText.tokenAt(0));
    // A font that arrives late moves the words just as a new width does.
    const remeasure = (): void => setLayout((old) => old + 1);
    const watcher = new ResizeObserver(remeasure);
    watcher.observe(element);
    document.fonts.addEventListener("loadingdone", remeasure);
    return () => {
      watcher.disconnect();
      document.fonts.removeEventListener("loadingdone", remeasure);
    };
  }, [pageText, geometry]);
  useLayoutEffect(() => {
    highlight("selected", geometry.current!.ranges(union(anchor, focus)));
    geometry.current!.reveal(focus);
  }, [anchor, focus, geometry]);
  useLayoutEffect(() => highlight("pointed", geometry.current!.ranges(pointed)), [pointed, geometry]);
  useLayoutEffect(() => {
    const rangesOf = (extents: Extent[]): Range[] => extents.flatMap((extent) => geometry.current!.ranges(extent));
    highlight("alike", rangesOf(highlights.alike));
    highlight("related", rangesOf([...highlights.related.keys()]));
  }, [highlights, geometry]);

  const locate: Locate = (event, nearest) => geometry.current!.offsetAt(event.clientX, event.clientY, nearest);
  const linesAt = (event: PointerEvent): Extent | undefined =>
    pageText.trimmed(geometry.current!.blockAt(event.clientY));

  function resize(down: PointerEvent, edge: string | undefined): void {
    const mark = editor.active.value!;
    const fixed = edge === "start" ? editor.focus.value : editor.anchor.value;
    // The grip hangs below and beside its word, so the pointer is taken as if it had gripped the word's middle.
    // A word broken by a line end has two pieces, each with one of the grips.
    const word = geometry.current!.ranges(edge === "start" ? editor.anchor.value : editor.focus.value);
    const pieces = word.flatMap((range) => [...range.getClientRects()]);
    const rect = pieces.at(edge === "start" ? 0 : -1)!;
    const x = Math.min(Math.max(down.clientX, rect.left + 4), rect.right - 4);
    const y = (rect.top + rect.bottom) / 2;
    follow(
      down,
      ({ clientX, clientY, altKey }) => {
        const moved = { clientX: x + clientX - down.clientX, clientY: y + clientY - down.clientY, altKey };
        editor.select(fixed);
        editor.select(unitAt(editor, moved as PointerEvent, locate), true);
      },
      () => {
        const extent = pageText.trimmed(editor.selection.value);
        editor.activate(mark);
        if (extent) editor.change(extent);
      },
    );
  }

  function onPointerDown(down: PointerEvent): void {
    const target = down.target as HTMLElement;
    if (down.button !== 0 || down.offsetX >= pane.current!.clientWidth) return; // the scroll bar
    const mark = marks.find(({ id }) => String(id) === target.closest<HTMLElement>("[data-mark]")?.dataset.mark);
    if (target.matches(".grip")) resize(down, target.dataset.edge);
    else if (mark) editor.activate(mark);
    else if (!target.matches(".margin")) dragToSelect(editor, down, locate);
    else if (linesAt(down)) {
      editor.select(linesAt(down));
      follow(down, (event) => editor.select(linesAt(event), true), onLines);
    }
  }

  return (
    <div
      ref={pane}
      class="span-text"
      role="application"
      aria-label="The page’s text. Arrows move, Shift extends, and a label’s key marks the selection."
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={(event) => event.buttons || onPoint(unitAt(editor, event, locate, false))}
      onPointerLeave={() => onPoint(undefined)}
    >
      {pageText.blocks.map((block, index) => (
        <Block
          key={index}
          text={pageText.slice(block)}
          start={block.start}
          dimmed={isDimmed(pageText.part, block)}
          drawing={drawn[index]!}
          activeId={activeId}
          related={highlights.related}
          layout={layout}
        />
      ))}
    </div>
  );
}
