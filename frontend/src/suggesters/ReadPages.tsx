import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { Field, Form, type FormValues } from "../ui/forms";
import { Switch } from "../ui/Switch";
import { readPages, type SuggesterDialogProps } from "./requests";

export function ReadPages({ project, suggester, onClose }: SuggesterDialogProps): VNode {
  const [scope, setScope] = useState<"coming" | "answered">("coming");
  async function start({ optional }: FormValues): Promise<void> {
    await readPages({ project, suggester }, { scope, count: optional("count") ?? undefined });
    onClose();
  }
  return (
    <Dialog title={`Read pages with ${suggester.name}`} onClose={onClose}>
      <Form submit="Start reading" onSubmit={start} onCancel={onClose}>
        <p class="muted">
          While it is on, it reads each annotator’s next few pages by itself. A slow source can be given a head start.
        </p>
        <Switch
          name="Which pages"
          options={[
            ["coming", "Pages to come"],
            ["answered", "Labelled pages"],
          ]}
          value={scope}
          onChange={setScope}
        />
        {scope === "coming" && (
          <Field label="How many" hint="Pages that it has read are not read again.">
            <input name="count" type="number" required min={1} max={100000} defaultValue={200} />
          </Field>
        )}
      </Form>
    </Dialog>
  );
}
