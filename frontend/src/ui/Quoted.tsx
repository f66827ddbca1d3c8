import type { VNode } from "preact";
import type { Excerpt } from "../api/types";

export function Quoted({ text }: { text: Excerpt }): VNode {
  return (
    <span class="quoted" dir="auto">
      {text.before}
      <mark>{text.words}</mark>
      {text.after}
    </span>
  );
}
