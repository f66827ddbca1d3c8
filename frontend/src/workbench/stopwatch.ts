import { useEffect, useMemo } from "preact/hooks";

const DAY_MS = 24 * 3600 * 1000;
const LONGEST_GAP_MS = 5 * 60 * 1000;
const ACTIVITY_EVENTS = ["keydown", "pointerdown", "wheel"];

/** Milliseconds since `key` last changed, less those in which the tab was hidden or nothing was done for long. */
export function useActiveTime(key: unknown): () => number {
  const watch = useMemo(() => {
    let counted = 0;
    let since = performance.now();
    function lap(active = true): number {
      const gap = performance.now() - since;
      since += gap;
      if (active && gap <= LONGEST_GAP_MS) counted += gap;
      return Math.min(DAY_MS, Math.round(counted));
    }
    return { key, lap };
  }, [key]);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    document.addEventListener("visibilitychange", () => watch.lap(document.hidden), options);
    for (const type of ACTIVITY_EVENTS) addEventListener(type, () => watch.lap(), options);
    return () => listening.abort();
  }, [watch]);
  return () => watch.lap();
}
