import type { ComponentChildren, VNode } from "preact";

interface Props<T extends string> {
  name: string;
  options: [value: T, shown: ComponentChildren][];
  value: T;
  onChange: (value: T) => void;
}

/** A row of buttons, of which exactly one is selected. */
export function Switch<T extends string>({ name, options, value, onChange }: Props<T>): VNode {
  return (
    <div class="switch" role="group" aria-label={name}>
      {options.map(([option, shown]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {shown}
        </button>
      ))}
    </div>
  );
}
