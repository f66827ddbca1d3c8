import type { VNode } from "preact";
import { count } from "../format";

export const PER_SCREEN = 60;

export function Pager(props: { offset: number; total: number; onChange: (offset: number) => void }): VNode | null {
  const { offset, total } = props;
  if (total <= PER_SCREEN && !offset) return null;
  function turn(by: number): void {
    props.onChange(offset + by);
    scrollTo(0, 0);
  }
  return (
    <nav class="row pager" aria-label="More">
      <button disabled={offset === 0} onClick={() => turn(-PER_SCREEN)}>
        Earlier
      </button>
      <span class="muted">
        {count(offset + 1)}–{count(Math.min(total, offset + PER_SCREEN))} of {count(total)}
      </span>
      <button disabled={offset + PER_SCREEN >= total} onClick={() => turn(PER_SCREEN)}>
        Later
      </button>
    </nav>
  );
}
