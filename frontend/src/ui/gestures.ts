import { useLayoutEffect, useRef } from "preact/hooks";

// A touch screen may not report a double tap, so two taps this close together are treated as one.
const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 16;

/** Kept outside the hook, because its component may be mounted again between two clicks. */
let lastClick: { event: MouseEvent; page: unknown } | undefined;

function isRepeatOf(event: MouseEvent, before: MouseEvent): boolean {
  const distance = Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
  return event.detail > 1 || (event.timeStamp - before.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS);
}

/** Keeps the rest of a double click, or of a held Enter, from reaching the buttons of the page that comes next. */
export function useOneGesturePerPage(page: unknown): void {
  const currentPage = useRef(page);
  currentPage.current = page;
  useLayoutEffect(() => {
    function onClick(event: MouseEvent): void {
      if (event.detail === 0) return; // pressed with the keyboard
      const firstClickPage = lastClick && isRepeatOf(event, lastClick.event) ? lastClick.page : currentPage.current;
      lastClick = { event, page: firstClickPage };
      if (firstClickPage === currentPage.current || !(event.target as Element).closest(".side-panel")) return;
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
