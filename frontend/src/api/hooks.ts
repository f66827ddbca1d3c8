import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { ApiError, isOutage, messageOf } from "./errors";

const REST = 5; // times as long as a poll took, so that a slow report cannot fill the server
const FIRST_RETRY_MS = 1000;
const SLOWEST_RETRY_MS = 5000;

export interface Resource<T> {
  data: T | undefined;
  /** The data of this key or, while that loads, of the one before. */
  last: T | undefined;
  error: string;
  /** Asking again would give the same error. */
  refused?: boolean;
  reload: () => void;
}

/**
 * Loads again when `asked` changes in value, until an outage is over and, with `everyMs`, which may depend on the data,
 * while it is seen.
 */
export function useResource<T>(
  load: () => Promise<T>,
  asked: unknown = "",
  everyMs: number | ((data: T) => number) = 0,
): Resource<T> {
  const key = JSON.stringify(asked);
  const [state, setState] = useState<{ key: string; data?: T; error: string; refused?: boolean }>({ key, error: "" });
  const [round, setRound] = useState(0);
  const latest = useRef({ load, everyMs });
  latest.current = { load, everyMs };
  const last = useRef<T>(undefined);
  const fixedMs = typeof everyMs === "number" ? everyMs : 0;

  useEffect(() => {
    let wanted = true;
    let pauseMs = fixedMs;
    let retryMs = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(first: boolean): Promise<void> {
      const began = performance.now();
      try {
        if (first || !document.hidden) {
          const data = await latest.current.load();
          if (!wanted) return;
          retryMs = 0;
          last.current = data;
          if (typeof latest.current.everyMs === "function") pauseMs = latest.current.everyMs(data);
          setState({ key, data, error: "" });
        }
      } catch (error) {
        const refused = error instanceof ApiError && [400, 403, 404].includes(error.status);
        retryMs = isOutage(error) ? Math.min(2 * retryMs || FIRST_RETRY_MS, SLOWEST_RETRY_MS) : 0;
        if (wanted)
          setState((old) => ({ key, data: old.key === key ? old.data : undefined, error: messageOf(error), refused }));
      }
      const waitMs = retryMs || (pauseMs && Math.max(pauseMs, REST * (performance.now() - began)));
      if (wanted && waitMs) timer = setTimeout(() => void refresh(false), waitMs);
    }
    void refresh(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round, fixedMs]);

  const reload = useCallback(() => setRound((old) => old + 1), []);
  const { data, error } = state.key === key ? state : { data: undefined, error: "" };
  return { data, last: last.current, error, refused: state.refused, reload };
}

/** Calls the latest `handle` on each such event of the window. */
export function useWindowEvent(type: string, handle: () => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    const listener = (): void => latest.current();
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}

export interface Action {
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  done: boolean;
  error: string;
}

/** The state of something that a button does. */
export function useAction(): Action {
  const [state, setState] = useState({ busy: false, done: false, error: "" });
  function run(work: () => Promise<unknown>): void {
    setState({ busy: true, done: false, error: "" });
    work().then(
      () => setState({ busy: false, done: true, error: "" }),
      (error: unknown) => setState({ busy: false, done: false, error: messageOf(error) }),
    );
  }
  return { run, ...state };
}
