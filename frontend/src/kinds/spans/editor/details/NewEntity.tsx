import type { VNode } from "preact";
import { api, call, inProject } from "../../../../api/client";
import { Field, Form, type FormValues } from "../../../../ui/forms";
import { wordsKey } from "./likeMentions";
import type { Entity } from "./wording";

export const LONGEST_NAME = 200;

export interface Description {
  name: string;
  type: string;
  note?: string;
  outside_ids?: string[];
  homonym?: boolean;
}

/** If the list has the same entity, the server gives that one. */
export const makeEntity = (project: number, body: Description): Promise<Entity> =>
  call(api.POST("/api/projects/{project_id}/authority/", { ...inProject(project), body }));

interface Props {
  project: number;
  name: string;
  type: string;
  /** The entities that were offered, and passed over. */
  passedOver: Entity[];
  onMade: (entity: Entity) => void;
  onCancel: () => void;
}

function focusAtEnd(input: HTMLInputElement | null): void {
  input?.focus();
  input?.setSelectionRange(input.value.length, input.value.length);
}

export function NewEntity({ project, name, type, passedOver, onMade, onCancel }: Props): VNode {
  const hasNamesake = (words: string): boolean => passedOver.some((each) => wordsKey(each.name) === wordsKey(words));
  async function make({ text }: FormValues): Promise<void> {
    onMade(
      await makeEntity(project, { name: text("name"), type, note: text("note"), homonym: hasNamesake(text("name")) }),
    );
  }
  const noteHint = hasNamesake(name)
    ? "The list has this name already. Give a fuller name, or say here how this one differs."
    : "It can be left empty. It helps to tell this one from others of the same name.";
  return (
    <Form submit="Make it, and link" onSubmit={make} onCancel={onCancel}>
      <Field label="Name">
        <input
          ref={focusAtEnd}
          name="name"
          required
          maxLength={LONGEST_NAME}
          dir="auto"
          autocomplete="off"
          defaultValue={name}
        />
      </Field>
      <Field label="Note" hint={noteHint}>
        <input name="note" maxLength={2000} dir="auto" autocomplete="off" />
      </Field>
    </Form>
  );
}
