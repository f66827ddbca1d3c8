import type { VNode } from "preact";
import { plural } from "../../../format";
import { type Shortcut, ShortcutButton } from "../../../ui/keys";
import { quoted, relationInWords } from "../editor/details/wording";
import type { GoldEditor } from "./goldEditor";

/** Lists the relations whose targets are not in the gold. It cannot be saved until each is mended or left out. */
export function LooseRelations({ editor, leaveOut }: { editor: GoldEditor; leaveOut: Shortcut }): VNode | null {
  const { pageText } = editor;
  const loose = editor.looseRelations.value;
  if (!loose.length) return null;
  return (
    <section class="notice warning changed-spans" aria-label="Relations with no target">
      <b>{plural(loose.length, "relation")} with no target in the gold</b>
      <div>
        {loose.map((relation, index) => (
          <button key={index} class="link" dir="auto" onClick={() => editor.select(relation.to)}>
            {quoted(pageText, relation.from)} {relationInWords(relation, pageText)}
          </button>
        ))}
      </div>
      <ShortcutButton of={leaveOut} />
    </section>
  );
}
