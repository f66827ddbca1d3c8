import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Project, Suggester, SuggesterSource } from "../api/types";
import { type Picked, uploadAll } from "../library/upload";
import { Choice, Field, Form, type FormValues } from "../ui/forms";
import { addSuggester, changeSuggester } from "./requests";
import { formOf, type SourceName } from "./sources";

interface Props {
  project: Project;
  source: SuggesterSource;
  /** The one to change. Without it, one is added. */
  suggester?: Suggester;
  onSaved: (suggester: Suggester) => void;
  onCancel: () => void;
}

export function SuggesterForm({ project, source, suggester, onSaved, onCancel }: Props): VNode {
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();
  const { Fields, read, Agreement } = formOf(source.source);
  const fields = { project, suggester, choices: source.choices, drop: { files, setFiles, uploaded } };

  function upload(chosen: Picked[]): Promise<string> {
    const sending = uploadAll(chosen, setUploaded, `api/projects/${project.id}/suggesters/`);
    return sending.finally(() => setUploaded(undefined));
  }

  async function save(values: FormValues): Promise<void> {
    const { files: chosen, ...entered } = read(values, fields);
    const body = {
      ...entered,
      name: values.text("name").trim() || undefined,
      upload: chosen && (await upload(chosen)),
    };
    if (suggester) return onSaved(await changeSuggester({ project, suggester }, body));
    const enabled = values.checked("enabled");
    onSaved(await addSuggester(project, { ...body, source: source.source as SourceName, enabled }));
  }

  let submit = Agreement ? "Add, and see what it would send" : "Add";
  if (suggester) submit = "Save";
  return (
    <Form submit={submit} onSubmit={save} onCancel={onCancel}>
      {Fields && <Fields {...fields} />}
      <div class="columns middle">
        <Field label={suggester ? "Name" : "Name (optional)"} hint="Annotators see it beside its suggestions.">
          <input
            name="name"
            required={Boolean(suggester)}
            maxLength={80}
            dir="auto"
            autocomplete="off"
            defaultValue={suggester?.name}
          />
        </Field>
        {!suggester && (
          <Choice name="enabled" defaultChecked>
            Show its suggestions to annotators <small class="below">Clear it to see its score first.</small>
          </Choice>
        )}
      </div>
      {suggester && suggester.reads_pages && suggester.pages_read > 0 && Fields && (
        <small>If you change more than its name, it has to read its pages again.</small>
      )}
    </Form>
  );
}
