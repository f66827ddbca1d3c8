import type { Extent } from "./pageText";
import { isInside } from "./part";
import { SpanEditor } from "./spanEditor";

/** The character offset under the pointer; with `nearest`, the closest however far. */
export type Locate = (event: PointerEvent, nearest: boolean) => number | undefined;

/** Follows a pointer until it lifts. A touch that turns into a scroll is cancelled, and ends nothing. */
export function follow(down: PointerEvent, onMove: (event: PointerEvent) => void, onUp?: () => void): void {
  const stop = new AbortController();
  const own = (handle: (event: PointerEvent) => void) => (event: PointerEvent) => {
    if (event.pointerId === down.pointerId) handle(event);
  };
  addEventListener("pointermove", own(onMove), stop);
  addEventListener(
    "pointercancel",
    own(() => stop.abort()),
    stop,
  );
  addEventListener(
    "pointerup",
    own(() => {
      stop.abort();
      onUp?.();
    }),
    stop,
  );
}

export function unitAt(editor: SpanEditor, event: PointerEvent, locate: Locate, nearest = true): Extent | undefined {
  const offset = locate(event, nearest);
  if (offset === undefined || !isInside(editor.pageText.part, { start: offset, end: offset })) return undefined;
  return event.altKey ? editor.pageText.characterAt(offset) : editor.pageText.tokenAt(offset);
}

/** Where each editor's last lone tap was. A finger has no Shift, so a second tap extends the first. */
const firstTaps = new WeakMap<SpanEditor, Extent>();

/** A drag on the text or on the scan. */
export function dragToSelect(editor: SpanEditor, down: PointerEvent, locate: Locate): void {
  const start = unitAt(editor, down, locate);
  if (!start) return;
  if (down.pointerType !== "touch") {
    editor.select(start, down.shiftKey);
    return follow(down, (event) => editor.select(unitAt(editor, event, locate), true));
  }
  let dragged = false;
  follow(
    down,
    (event) => {
      if (!dragged && Math.abs(event.clientX - down.clientX) < 12) return;
      if (!dragged) editor.select(start);
      dragged = true;
      editor.select(unitAt(editor, event, locate), true);
    },
    () => {
      if (dragged) return;
      const second = firstTaps.get(editor) === editor.anchor.value && !editor.active.value;
      editor.select(start, second);
      firstTaps.set(editor, second ? { ...start } : start);
    },
  );
}
