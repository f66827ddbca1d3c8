import type { VNode } from "preact";
import type { Project } from "../../../api/types";
import { Dialog } from "../../../ui/Dialog";
import { Choice, Field, Form, type FormValues } from "../../../ui/forms";
import { addEntity, type Description, editEntity, type Entity, type Outcome } from "./requests";

interface Props {
  project: Project;
  /** Without one, it makes a new entity. */
  entity?: Entity;
  onDone: (outcome: Outcome) => void;
  onClose: () => void;
}

const lines = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

const descriptionOf = ({ text }: FormValues): Description => ({
  name: text("name"),
  aliases: lines(text("aliases")),
  type: text("type"),
  note: text("note"),
  outside_ids: lines(text("outside_ids")),
});

/** Only these are sent, so that what someone else has changed meanwhile is kept. */
function changedFields(entity: Entity, description: Description): Partial<Description> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(entity[name as keyof Description]);
  return Object.fromEntries(Object.entries(description).filter(differs));
}

export function EntityDialog({ project, entity, onDone, onClose }: Props): VNode {
  const types = project.labels.filter((label) => !label.region && !label.merged_into).map(({ name }) => name);
  function save(values: FormValues): Promise<Outcome> {
    const description = descriptionOf(values);
    if (entity) return editEntity(project.id, entity, changedFields(entity, description));
    return addEntity(project.id, description, values.checked("homonym"));
  }
  return (
    <Dialog title={entity ? `Edit ${entity.name}` : "A new entity"} onClose={onClose}>
      <Form submit={entity ? "Save" : "Add it"} onSubmit={(values) => save(values).then(onDone)} onCancel={onClose}>
        <div class="columns uneven">
          <Field label="Name">
            <input name="name" required maxLength={200} dir="auto" autocomplete="off" defaultValue={entity?.name} />
          </Field>
          <Field label="Type" hint="Usually the label of its spans.">
            <input name="type" list="entity-types" maxLength={40} defaultValue={entity?.type ?? types[0]} />
          </Field>
        </div>
        <datalist id="entity-types">
          {types.map((type) => (
            <option key={type} value={type} />
          ))}
        </datalist>
        <Field label="Aliases" hint="One on each line.">
          <textarea name="aliases" rows={3} dir="auto" defaultValue={entity?.aliases.join("\n")} />
        </Field>
        <Field label="Note" hint="Annotators see it beside the name.">
          <textarea name="note" rows={2} maxLength={2000} dir="auto" defaultValue={entity?.note} />
        </Field>
        <Field label="Outside ids" hint="One on each line: an address at Wikidata, GND or VIAF, or an id such as Q42.">
          <textarea name="outside_ids" rows={2} spellcheck={false} defaultValue={entity?.outside_ids.join("\n")} />
        </Field>
        {!entity && <Choice name="homonym">It is not the entity that has this name already</Choice>}
      </Form>
    </Dialog>
  );
}
