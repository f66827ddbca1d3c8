import type { VNode } from "preact";
import { plural } from "../../../format";
import type { SpanEditor } from "./spanEditor";

const MOST_CHARACTERS = 40;

/** Lists the spans whose own words have been corrected since they were marked. `how` says what clears the marks. */
export function ChangedSpans({ editor, how }: { editor: SpanEditor; how: string }): VNode | null {
  const changed = editor.made.value.filter((mark) => mark.text_changed);
  if (!changed.length) return null;
  return (
    <section class="notice warning changed-spans" aria-label="Spans whose text was corrected">
      <b>≠ Text corrected in {plural(changed.length, "span")}</b>
      <div>
        {changed.map((mark) => (
          <button key={mark.id} class="link" dir="auto" onClick={() => editor.activate(mark)}>
            {[...editor.pageText.slice(mark)].slice(0, MOST_CHARACTERS).join("")}
          </button>
        ))}
      </div>
      <span>{how}</span>
    </section>
  );
}
