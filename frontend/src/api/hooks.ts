import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./errors";

const REST = 5; // times as long as a poll took, so that a slow report cannot fill the server

export interface Resource<T> {
  data: T | undefined;
  error: string;
  reload: () => void;
}

/** Loads again when `key` changes and, with `everyMs`, while the tab is visible. */
export function useResource<T>(load: () => Promise<T>, key: unknown = "", everyMs = 0): Resource<T> {
  const [state, setState] = useState<{ key: unknown; data?: T; error: string }>({ key, error: "" });
  const [round, setRound] = useState(0);
  const latestLoad = useRef(load);
  latestLoad.current = load;

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(first: boolean): Promise<void> {
      const began = performance.now();
      try {
        if (first || !document.hidden) {
          const data = await latestLoad.current();
          if (wanted) setState({ key, data, error: "" });
        }
      } catch (error) {
        if (wanted) setState((old) => ({ key, data: old.key === key ? old.data : undefined, error: messageOf(error) }));
      }
      if (wanted && everyMs)
        timer = setTimeout(() => void refresh(false), Math.max(everyMs, REST * (performance.now() - began)));
    }
    void refresh(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, round, everyMs]);

  const reload = useCallback(() => setRound((old) => old + 1), []);
  return state.key === key ? { data: state.data, error: state.error, reload } : { data: undefined, error: "", reload };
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
