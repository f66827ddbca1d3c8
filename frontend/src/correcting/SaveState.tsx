import type { VNode } from "preact";
import { plural } from "../format";
import { placeOf } from "../pages/places";
import { type Correction, type PageLines, useCorrections } from "./corrections";
import { Difference } from "./Difference";
import { correctPath } from "./paths";

/** Says whether the server has every correction, and leads to one that needs its author. */
export function SaveState({ page }: { page: number }): VNode {
  const corrections = useCorrections();
  const all = corrections.all();
  const waiting = all.find((each) => each.refusal ?? (!each.finished && each.page.id !== page));
  const unsent = all.filter((each) => each.finished && !each.refusal);
  let state = <span class="muted">✓ All saved</span>;
  if (corrections.stalled.value && unsent.length) {
    state = <span class="tag queued">{plural(unsent.length, "line")} unsent: kept in this browser</span>;
  } else if (waiting) {
    state = (
      <a href={correctPath(waiting.page.book, waiting.page.index, waiting.line)}>
        Not saved: {placeOf(waiting.page)}, line {waiting.line + 1}
      </a>
    );
  } else if (all.length) {
    state = <span class="muted">{unsent.length ? "Saving…" : "Enter saves the line"}</span>;
  }
  return (
    <span class="unsent" role="status">
      {state}
    </span>
  );
}

/** A correction that the server would not take, beside what the line says now. */
export function Refused({ correction, saved }: { correction: Correction; saved: PageLines }): VNode {
  const corrections = useCorrections();
  const line = saved.lines[correction.line];
  return (
    <div class="notice problem refused" role="alert">
      <span>{correction.refusal}</span>
      {line && (
        <span>
          Saved:{" "}
          <span class="difference" dir="auto">
            {line.text}
          </span>
        </span>
      )}
      <span>
        Yours: <Difference before={line?.text ?? ""} after={correction.text} />
      </span>
      <span class="row">
        {line && <button onClick={() => corrections.insist(correction, saved.text_version)}>Save mine</button>}
        <button onClick={() => corrections.discard(correction)}>Discard mine</button>
      </span>
    </div>
  );
}
