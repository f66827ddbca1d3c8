import type { VNode } from "preact";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/forms";

/** What a dry run found in a file. `confirm` then imports it. */
export interface Preview {
  file: string;
  headline: string;
  details: string[];
  submit: string;
  confirm: () => Promise<void>;
}

export function ImportPreview({ preview, onClose }: { preview: Preview; onClose: () => void }): VNode {
  return (
    <Dialog title={`Preview of ${preview.file}`} onClose={onClose}>
      <Form submit={preview.submit} onSubmit={() => preview.confirm().then(onClose)} onCancel={onClose}>
        <p>
          <b>{preview.headline}</b>
        </p>
        {preview.details.length > 0 && (
          <ul class="preview-details">
            {preview.details.map((line) => (
              <li key={line} dir="auto">
                {line}
              </li>
            ))}
          </ul>
        )}
        <small>Nothing has changed yet. Afterwards you can undo it under Activity.</small>
      </Form>
    </Dialog>
  );
}
