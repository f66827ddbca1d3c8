import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { refreshProject } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { Dialog } from "../../../ui/Dialog";
import { Field, Form, type FormValues } from "../../../ui/forms";
import { DefinitionFields } from "./Definitions";
import { attributeRequests, changedFields } from "./requests";

type Attribute = Schemas["AttributeInfo"];
type AttributeType = Attribute["type"];

export const TYPE_NAMES: Record<AttributeType, string> = {
  choice: "One of several choices",
  flag: "A flag: on or off",
  text: "A text",
};

/** Only a choice can become another type, since every choice is also a text. */
function typesOffered(attribute: Attribute | undefined): AttributeType[] {
  if (!attribute) return ["choice", "flag", "text"];
  return attribute.type === "choice" ? ["choice", "text"] : [attribute.type];
}

/** Each present choice has a box of its own, which is how a rename is told from a new choice. */
function ChoiceFields({ choices }: { choices: string[] }): VNode {
  return (
    <>
      {choices.length > 0 && (
        <fieldset class="stack">
          <legend>Choices</legend>
          <div class="choice-boxes">
            {choices.map((choice) => (
              <input
                key={choice}
                name="kept"
                aria-label={`The choice ${choice}`}
                maxLength={100}
                defaultValue={choice}
              />
            ))}
          </div>
          <small>
            Change one to rename it in every answer. Empty it to stop offering it; answers that have it keep it.
          </small>
        </fieldset>
      )}
      <Field label={choices.length ? "More choices" : "Choices"} hint="One on each line.">
        <textarea name="added" rows={choices.length ? 2 : 4} required={!choices.length} dir="auto" />
      </Field>
    </>
  );
}

function choicesFrom({ text, texts }: FormValues, before: string[]): Schemas["PatchedAttributeChangesRequest"] {
  const kept = texts("kept").map((choice) => choice.trim());
  const added = text("added").split("\n");
  const renames = kept.map((choice, index) => [before[index]!, choice] as const);
  return {
    choices: [...kept, ...added.map((choice) => choice.trim())].filter(Boolean),
    renamed_choices: Object.fromEntries(renames.filter(([old, renamed]) => renamed && renamed !== old)),
  };
}

interface Props {
  project: number;
  /** Undefined for a new one. */
  attribute: Attribute | undefined;
  onClose: () => void;
}

export function AttributeDialog({ project, attribute, onClose }: Props): VNode {
  const [type, setType] = useState(attribute?.type ?? "choice");
  async function save(values: FormValues): Promise<void> {
    const { choices, renamed_choices } = choicesFrom(values, attribute?.choices ?? []);
    const body = { name: values.text("name"), description: values.text("description"), type, choices };
    if (attribute) {
      const changes = changedFields<typeof body>(attribute, body);
      await attributeRequests(project, attribute.id).change({ ...changes, renamed_choices });
    } else {
      await call(api.POST("/api/projects/{project_id}/attributes/", { ...inProject(project), body }));
    }
    refreshProject();
    onClose();
  }
  const loosened = attribute && attribute.type !== type;
  return (
    <Dialog title={attribute ? `Edit ${attribute.name}` : "Add an attribute"} onClose={onClose}>
      <Form submit={attribute ? "Save" : "Add"} onSubmit={save}>
        <DefinitionFields of={attribute} hint="Such as gender, mythical or spelling." />
        <Field label="Its value" hint={loosened ? "Answers keep their choices, as texts. This cannot be undone." : ""}>
          <select value={type} onChange={(event) => setType(event.currentTarget.value as AttributeType)}>
            {typesOffered(attribute).map((each) => (
              <option key={each} value={each}>
                {TYPE_NAMES[each]}
              </option>
            ))}
          </select>
        </Field>
        {type === "choice" && <ChoiceFields choices={attribute?.choices ?? []} />}
      </Form>
    </Dialog>
  );
}
