import type { VNode } from "preact";

/** The keys that work while the cursor is in a line, where letters are text. */
export function TypingKeys({ keys }: { keys: [key: string, does: string][] }): VNode {
  return (
    <section class="key-section">
      <h2>While you type</h2>
      {keys.map(([key, does]) => (
        <p key={key}>
          <kbd>{key}</kbd> {does}
        </p>
      ))}
    </section>
  );
}
