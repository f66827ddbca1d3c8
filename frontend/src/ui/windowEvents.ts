import { useEffect, useRef } from "preact/hooks";

/** Calls the latest `handle` whenever the window has an event of this type. */
export function useWindowEvent(type: string, handle: () => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    const listener = (): void => latest.current();
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}
