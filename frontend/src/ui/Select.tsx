import type { JSX, VNode } from "preact";
import { useState } from "preact/hooks";

interface Props extends Pick<JSX.IntrinsicElements["select"], "name" | "aria-label"> {
  options: [value: string, shown: string][];
  /** By default, the first option. */
  initial?: string;
}

/** A form's drop-down list that keeps the user's choice when the screen is drawn again, as polling makes it. */
export function Select({ options, initial, ...select }: Props): VNode {
  const [value, setValue] = useState(initial ?? options[0]?.[0]);
  return (
    <select {...select} value={value} onChange={(event) => setValue(event.currentTarget.value)}>
      {options.map(([option, shown]) => (
        <option key={option} value={option}>
          {shown}
        </option>
      ))}
    </select>
  );
}
