import { useEffect, useRef } from "preact/hooks";

/** Calls the latest `handle` whenever the window has an event of this type. */
export function useWindowEvent(type: string, handle: (event: Event) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    const listener = (event: Event): void => latest.current(event);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}
