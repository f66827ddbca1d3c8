import type { VNode } from "preact";
import type { Attribute } from "../../../../api/types";
import { Dialog } from "../../../../ui/Dialog";
import { Choice, Field, Form, type FormValues } from "../../../../ui/forms";
import type { Mark, SpanEditor } from "../spanEditor";
import { InContext } from "./InContext";
import { submitOnEnter } from "./submitting";

const LONGEST_TEXT = 2000;

function AttributeField({ attribute, value }: { attribute: Attribute; value: string | boolean | undefined }): VNode {
  const { id, name, type, choices, description } = attribute;
  if (type === "flag") {
    return (
      <Choice name={String(id)} defaultChecked={value === true}>
        <b>{name}</b> <small>{description}</small>
      </Choice>
    );
  }
  const text = typeof value === "string" ? value : "";
  return (
    <Field label={name} hint={description}>
      {type === "text" ? (
        <input name={String(id)} maxLength={LONGEST_TEXT} dir="auto" autocomplete="off" defaultValue={text} />
      ) : (
        <select name={String(id)}>
          {[...new Set(["", ...choices, text])].map((choice) => (
            <option key={choice} value={choice} selected={choice === text}>
              {choice || "(none)"}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface Props {
  editor: SpanEditor;
  mark: Mark;
  attributes: Attribute[];
  onClose: () => void;
}

export function AttributeDialog({ editor, mark, attributes, onClose }: Props): VNode {
  const present = new Map(Object.entries(mark.attributes ?? {}));
  const offered = attributes.filter(({ name, archived }) => !archived || present.get(name));
  function keep({ text, checked }: FormValues): Promise<void> {
    const values = new Map(present);
    for (const { id, name, type } of offered) {
      values.set(name, type === "flag" ? checked(String(id)) : text(String(id)).trim());
    }
    editor.changeMark(mark.id, { attributes: Object.fromEntries(values) });
    onClose();
    return Promise.resolve();
  }
  return (
    <Dialog title="Attributes of this span" onClose={onClose}>
      <InContext pageText={editor.pageText} extent={mark} />
      <Form submit="Keep" onSubmit={keep}>
        <div class="form" onKeyDown={submitOnEnter}>
          {offered.map((attribute) => (
            <AttributeField key={attribute.id} attribute={attribute} value={present.get(attribute.name)} />
          ))}
        </div>
        <small>Tab goes to the next. A letter picks a choice, Space ticks a box, and Enter keeps them all.</small>
      </Form>
    </Dialog>
  );
}
