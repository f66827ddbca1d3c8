import { useLayoutEffect, useRef } from "preact/hooks";

// A touch screen may not count the taps of a double tap. Nobody reads a new page this quickly.
const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 16;

/** Kept here, since a screen may be drawn afresh between two clicks. */
let lastClick: { event: MouseEvent; page: unknown } | undefined;

function repeats(event: MouseEvent, before: MouseEvent): boolean {
  const distance = Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
  return event.detail > 1 || (event.timeStamp - before.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS);
}

/** Keeps the rest of a double click, or of a held Enter, from reaching the buttons of the page that comes next. */
export function useOneGesturePerPage(page: unknown): void {
  const shown = useRef(page);
  shown.current = page;
  useLayoutEffect(() => {
    function onClick(event: MouseEvent): void {
      if (event.detail === 0) return; // by the keyboard
      const began = lastClick && repeats(event, lastClick.event) ? lastClick.page : shown.current;
      lastClick = { event, page: began };
      if (began === shown.current || !(event.target as Element).closest(".rail")) return;
      event.preventDefault();
      event.stopPropagation();
    }
    function onKey(event: KeyboardEvent): void {
      if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement))
        event.preventDefault();
    }
    const listening = new AbortController();
    addEventListener("click", onClick, { capture: true, signal: listening.signal });
    addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
}
