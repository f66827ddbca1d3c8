import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RelationLabel } from "../../../../api/types";
import { plural } from "../../../../format";
import { placeOf, sameSpan } from "../../../../workbench/draft";
import { Dialog } from "../../../../ui/Dialog";
import { dropFocus } from "../../../../ui/focus";
import { Key, keyOf, ShortcutButton, useOnlyShortcuts } from "../../../../ui/keys";
import { useWindowEvent } from "../../../../ui/windowEvents";
import type { Mark, SpanEditor } from "../spanEditor";
import { relationsWithout } from "./relations";
import { quoted } from "./wording";

/** From one span. The server takes no more. */
const MOST_RELATIONS = 100;

const labelsBetween = ({ relations = [] }: Mark, target: Mark): string[] =>
  relations.filter(({ to }) => sameSpan(to, target)).map(({ label }) => label);

interface LabelProps {
  title: string;
  labels: RelationLabel[];
  /** The labels that join the two spans already. */
  present: string[];
  onChoose: (label: string) => void;
  onClose: () => void;
}

function RelationLabels({ title, labels, present, onChoose, onClose }: LabelProps): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
    const key = keyOf(event);
    const by = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
    if (event.ctrlKey || event.metaKey) return;
    if (by) buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + by) % buttons.length)?.focus();
    else if (/^[1-9]$/.test(key)) buttons[Number(key) - 1]?.click();
    else return;
    event.preventDefault();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="options" onKeyDown={onKeyDown}>
        {labels.map(({ id, name, description }, index) => (
          <button key={id} class="shortcut-button" aria-pressed={present.includes(name)} onClick={() => onChoose(name)}>
            <Key name={index < 9 ? String(index + 1) : ""} />
            <b dir="auto">{name}</b>
            <small dir="auto">{present.includes(name) ? "✓ Choose it again to remove it" : description}</small>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

interface Props {
  editor: SpanEditor;
  source: Mark;
  labels: RelationLabel[];
  showMessage: (message: string) => void;
  onClose: () => void;
}

/** Has the target of a relation chosen on the page, and then its label. Meanwhile the page's other keys do nothing. */
export function Relating({ editor, source, labels, showMessage, onClose }: Props): VNode {
  const [targetId, setTargetId] = useState<number>();
  const target = editor.marks.value.find(({ id }) => id === targetId);
  const words = (mark: Mark): string => quoted(editor.pageText, mark);
  const offeredFor = (to: Mark): RelationLabel[] =>
    labels.filter(({ name, archived }) => !archived || labelsBetween(source, to).includes(name));

  function close(): void {
    editor.activate(editor.marks.value.find(({ id }) => id === source.id));
    onClose();
  }
  function toggle(to: Mark, label: string): void {
    const { relations = [] } = source;
    if (labelsBetween(source, to).includes(label)) {
      editor.changeMark(source.id, { relations: relationsWithout(source, to, label) });
    } else if (relations.length >= MOST_RELATIONS) {
      showMessage(`At most ${MOST_RELATIONS} relations can start from one span.`);
    } else editor.relate(source.id, { label, to: placeOf(to) });
    close();
  }
  function choose(): void {
    const to = editor.markAtSelection(source);
    if (!to) return showMessage("A relation goes to another span. Choose one, or press Esc and mark it first.");
    const offered = offeredFor(to);
    if (offered.length === 1 && !labelsBetween(source, to).length) toggle(to, offered[0]!.name);
    else setTargetId(to.id);
  }
  function step(by: 1 | -1): void {
    editor.step(by);
    if (editor.activeId.value === source.id) editor.step(by);
  }
  function unrelate(): void {
    const to = editor.markAtSelection(source);
    const count = to ? labelsBetween(source, to).length : 0;
    if (!to || !count) return showMessage(`No relation goes from ${words(source)} to that.`);
    editor.changeMark(source.id, { relations: relationsWithout(source, to) });
    showMessage(`${plural(count, "relation")} removed.`);
    close();
  }

  const remove = { key: "Delete", does: "Remove", run: unrelate };
  const keys = [
    { key: "j", does: "Next", run: () => step(1) },
    { key: "k", does: "Before", run: () => step(-1) },
    { key: "Enter", does: "This one", run: choose },
    ...(source.relations?.length ? [remove] : []),
    { key: "Escape", does: "Cancel", run: close },
  ];
  useOnlyShortcuts([...keys, { ...remove, key: "Backspace" }]);
  useWindowEvent("click", (event) => {
    if ((event.target as Element).closest(".span-text .block, .leaf svg")) choose();
  });

  return (
    <>
      <section class="suggestions relating" aria-label="Choosing the target" onMouseDown={dropFocus}>
        <p role="status">
          <b>
            From <bdi>{words(source)}</bdi> to which span?
          </b>
        </p>
        {keys.map((each) => (
          <ShortcutButton key={each.key} of={each} />
        ))}
      </section>
      {target && (
        <RelationLabels
          title={`From ${words(source)} to ${words(target)}`}
          labels={offeredFor(target)}
          present={labelsBetween(source, target)}
          onChoose={(label) => toggle(target, label)}
          onClose={() => setTargetId(undefined)}
        />
      )}
    </>
  );
}
