import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { Form, type FormValues } from "../ui/forms";
import { Select } from "../ui/Select";
import { Table } from "../ui/Table";
import { changeSuggester, type SuggesterDialogProps } from "./requests";

export function LabelMap({ project, suggester, onClose }: SuggesterDialogProps): VNode {
  // A suggester that is reading may find further labels, and the rows must not move under the form.
  const [shown] = useState(() => suggester.labels.map((each, place) => ({ ...each, field: `label-${place}` })));
  const options = project.labels
    .filter(({ archived }) => !archived)
    .map(({ id, name }): [string, string] => [`${id}`, name]);

  async function save({ optional }: FormValues): Promise<void> {
    const changed = shown.filter(({ field, label }) => optional(field) !== label);
    const labels = changed.map(({ name, field }) => ({ name, label: optional(field) }));
    await changeSuggester({ project, suggester }, { labels });
    onClose();
  }

  return (
    <Dialog title={`Labels of ${suggester.name}`} onClose={onClose}>
      <Form submit="Save" onSubmit={save} onCancel={onClose}>
        <p class="muted">Say which of your labels each of its own stands for. A change needs no new reading.</p>
        <Table
          rows={shown}
          columns={[
            { heading: "Its label", cell: ({ name }) => <span dir="auto">{name}</span> },
            {
              heading: "Suggest it as",
              words: true,
              cell: ({ name, label, field }) => (
                <Select
                  name={field}
                  aria-label={`Suggest ${name} as`}
                  options={[["", "Leave it out"], ...options]}
                  initial={`${label ?? ""}`}
                />
              ),
            },
          ]}
        />
      </Form>
    </Dialog>
  );
}
