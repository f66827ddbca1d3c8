import type { VNode } from "preact";

export function Figure({ name, value, note }: { name: string; value: string; note: string }): VNode {
  return (
    <div class="figure">
      <dt>{name}</dt>
      <dd class="value">{value}</dd>
      <dd>
        <small>{note}</small>
      </dd>
    </div>
  );
}
