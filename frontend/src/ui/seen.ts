import { useLayoutEffect, useRef } from "preact/hooks";

/** Nobody reads a word and answers it sooner, so an earlier press was meant for something else. */
export const READING_MS = 250;

/**
 * For something that appears by itself. The function that it returns says whether the present key press or click began
 * after `thing` had been on screen long enough to be read. It goes by the time of the press, since a busy browser
 * handles presses late. Give undefined while nothing is shown.
 */
export function useSeen(thing: unknown): () => boolean {
  const paintedAt = useRef(Infinity);
  const pressedAt = useRef(0);
  useLayoutEffect(() => {
    paintedAt.current = Infinity;
    if (thing === undefined) return;
    const frame = requestAnimationFrame(() => (paintedAt.current = performance.now()));
    return () => cancelAnimationFrame(frame);
  }, [thing]);
  useLayoutEffect(() => {
    function note(event: Event): void {
      // A screen reader's click comes with no press.
      if (event.type !== "click" || (event as MouseEvent).detail === 0) pressedAt.current = event.timeStamp;
    }
    const listening = new AbortController();
    for (const type of ["keydown", "pointerdown", "click"]) {
      addEventListener(type, note, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return () => pressedAt.current >= paintedAt.current + READING_MS;
}
