import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

const PAUSE_MS = 300;

/** Calls `onChange` only when typing pauses, since a search can be slow. */
export function SearchBox(props: { name: string; words: string; onChange: (words: string) => void }): VNode {
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const latest = useRef(props);
  latest.current = props;
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <input
      class="search"
      type="search"
      placeholder={props.name}
      aria-label={props.name}
      maxLength={200}
      size={Math.max(20, props.name.length)}
      defaultValue={props.words}
      onInput={({ currentTarget: { value } }) => {
        clearTimeout(timer.current);
        timer.current = setTimeout(() => latest.current.onChange(value), PAUSE_MS);
      }}
    />
  );
}
