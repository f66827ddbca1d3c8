import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { ApiError, messageOf } from "./errors";

const REST = 5; // times as long as a poll took, so that a slow report cannot fill the server

export interface Resource<T> {
  data: T | undefined;
  /** The data of this key or, while that loads, of the one before. */
  last: T | undefined;
  error: string;
  /** Asking again would give the same error. */
  refused?: boolean;
  reload: () => void;
}

/** Loads again when `asked` changes in value and, with `everyMs`, which may depend on the data, while it is seen. */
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
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(first: boolean): Promise<void> {
      const began = performance.now();
      try {
        if (first || !document.hidden) {
          const data = await latest.current.load();
          if (!wanted) return;
          last.current = data;
          if (typeof latest.current.everyMs === "function") pauseMs = latest.current.everyMs(data);
          setState({ key, data, error: "" });
        }
      } catch (error) {
        const refused = error instanceof ApiError && [400, 403, 404].includes(error.status);
        if (wanted)
          setState((old) => ({ key, data: old.key === key ? old.data : undefined, error: messageOf(error), refused }));
      }
      if (wanted && pauseMs)
        timer = setTimeout(() => void refresh(false), Math.max(pauseMs, REST * (performance.now() - began)));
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
