import type { VNode } from "preact";

export function Verse({ text }: { text: string }): VNode {
  return (
    <div class="verse-text" dir="auto">
      {text.split("\n").map((line, place) => (
        <div key={place}>{line || <br />}</div>
      ))}
    </div>
  );
}
