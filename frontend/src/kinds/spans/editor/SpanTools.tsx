import type { VNode } from "preact";
import type { Label } from "../../../api/types";
import { Key, type Shortcut, ShortcutButton } from "../../../ui/keys";
import { DetailList } from "./details/DetailList";
import type { DetailTools } from "./details/useDetails";
import { SpanEditor } from "./spanEditor";

interface LabelProps {
  labels: Label[];
  editor: SpanEditor;
  onChoose: (label: Label, also: boolean) => void;
}

export function SpanLabels({ labels, editor, onChoose }: LabelProps): VNode {
  const groups = {
    Entities: labels.filter((label) => !label.region),
    "Regions: drag in the margin": labels.filter((label) => label.region),
  };
  return (
    <div class="labels">
      {!labels.length && <p class="muted">This project has no labels yet. Press / to add one.</p>}
      {Object.entries(groups).map(
        ([name, members]) =>
          members.length > 0 && (
            <section key={name}>
              <h2>{name}</h2>
              {members.map((label) => (
                <button
                  key={label.id}
                  class="shortcut-button coloured"
                  style={{ "--colour": label.colour }}
                  title={label.description}
                  aria-keyshortcuts={label.key}
                  aria-current={label.id === editor.active.value?.label}
                  onClick={(event) => onChoose(label, event.shiftKey)}
                >
                  <Key name={label.key} /> {label.name}
                  <small>{editor.made.value.filter((mark) => mark.label === label.id).length || ""}</small>
                </button>
              ))}
            </section>
          ),
      )}
    </div>
  );
}

/** `onSpan` guards an action that needs an active span. */
export function edgeKeys(editor: SpanEditor, labels: Label[], onSpan = (run: () => void) => run): Shortcut[] {
  const byLines = labels.some((label) => label.region && label.id === editor.active.value?.label);
  return [
    { key: "[", does: "Start earlier", run: onSpan(() => editor.nudge("start", -1, byLines)) },
    { key: "]", does: "Start later", run: onSpan(() => editor.nudge("start", 1, byLines)) },
    { key: ",", does: "End earlier", run: onSpan(() => editor.nudge("end", -1, byLines)) },
    { key: ".", does: "End later", run: onSpan(() => editor.nudge("end", 1, byLines)) },
  ];
}

interface InspectorProps {
  editor: SpanEditor;
  labels: Label[];
  details: Pick<DetailTools, "keys" | "entities">;
  actions: Shortcut[];
  edges: Shortcut[];
}

/** Shows what is selected, to screen readers too, and what can be done to it if it is a span. */
export function Inspector({ editor, labels, details, actions, edges }: InspectorProps): VNode {
  const active = editor.active.value;
  const label = labels.find(({ id }) => id === active?.label);
  return (
    <section class={details.keys.length ? "inspector with-details" : "inspector"}>
      <p role="status">
        <b>{label?.name ?? "Selected"}</b>
        {active?.suggested && `, ${editor.pendingName}:`}{" "}
        <q dir="auto">{editor.pageText.slice(active ?? editor.selection.value).slice(0, 200)}</q>
      </p>
      {active?.note && <small dir="auto">{active.note}</small>}
      <DetailList editor={editor} entities={details.entities} />
      {active ? (
        <div class="tools">
          {[...details.keys, ...actions, ...edges].map((action) => (
            <ShortcutButton key={action.key} of={action} pressed={action.key === "q" ? active.unsure : undefined} />
          ))}
        </div>
      ) : (
        <small>
          To select words, drag over them, tap the first and the last, or use Shift and the arrows. Then choose a label.
        </small>
      )}
    </section>
  );
}
