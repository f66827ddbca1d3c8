import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSignedIn } from "../../account/session";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import { refresh } from "../../api/queryClient";
import type { Project } from "../../api/types";
import { EncodingField } from "../../library/EncodingField";
import { FileDrop } from "../../library/FileDrop";
import { Imports, pollMs } from "../../library/Imports";
import { type Picked, uploadAll } from "../../library/upload";
import type { Tab, TabProps } from "../../project/tabs";
import { Choice, Field, Form, type FormValues } from "../../ui/forms";
import { pairs } from "../../ui/pairs";
import { Empty } from "../../ui/states";

const PATH = "/api/projects/{project_id}/imports/";

/** What a kind says about the files that it imports. */
interface ImportOptions {
  title: string;
  /** A sentence that names the formats. */
  formats: string;
  /** The label of a box that counts texts with no answer as done, if the kind's formats cannot tell. */
  emptyIsDone?: string;
}

interface FormProps {
  options: ImportOptions;
  project: Project;
  hidden: boolean;
  mapping: string;
  setMapping: (mapping: string) => void;
}

function ImportForm({ project, options, hidden, mapping, setMapping }: FormProps): VNode {
  const { user } = useSignedIn();
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();

  async function preview({ text, checked }: FormValues): Promise<void> {
    if (!files.length) throw new Error("Choose some files.");
    const choices = {
      mapping: pairs(mapping),
      people: pairs(text("people")),
      annotator: text("annotator"),
      encoding: text("encoding"),
      empty_is_done: checked("empty"),
      made_by: text("made_by") as "people" | "machine",
    };
    const upload = await uploadAll(files, setUploaded).finally(() => setUploaded(undefined));
    await call(api.POST(PATH, { ...inProject(project.id), body: { upload, dry_run: true, ...choices } }));
    refresh();
    scrollTo(0, 0);
  }

  return (
    <section class="card" hidden={hidden}>
      <h2>{options.title}</h2>
      <Form submit="Preview" onSubmit={preview}>
        <FileDrop files={files} setFiles={setFiles} uploaded={uploaded}>
          {options.formats} Importing a file again changes nothing.
        </FileDrop>
        <fieldset class="stack">
          <legend>Who made the answers in these files?</legend>
          <label class="choice">
            <input type="radio" name="made_by" value="people" required />
            <span>People, or the files have no answers. People’s answers count in agreement, training and gold.</span>
          </label>
          <label class="choice">
            <input type="radio" name="made_by" value="machine" required />
            <span>A tagger or another machine. Its answers are kept apart, and people still get these pages.</span>
          </label>
        </fieldset>
        <div class="columns">
          <Field
            label="Rename tags and labels"
            hint="Write one OLD=NEW on each line. To drop a label, write OLD=O, with the letter O."
          >
            <textarea
              rows={3}
              spellcheck={false}
              placeholder="PERSON=PER"
              value={mapping}
              onInput={(event) => setMapping(event.currentTarget.value)}
            />
          </Field>
          <Field
            label="Who is who"
            hint="Write one NAME=USERNAME on each line. Other names in the files become members whom you can invite later."
          >
            <textarea name="people" rows={3} spellcheck={false} placeholder={`1=${user.username}`} />
          </Field>
          <Field
            label="Annotator, for files that name none"
            hint="Leave it empty for numbered copies of one text, such as Emma_1 and Emma_2."
          >
            <input name="annotator" maxLength={150} autocomplete="off" />
          </Field>
          <EncodingField />
        </div>
        {options.emptyIsDone && <Choice name="empty">{options.emptyIsDone}</Choice>}
      </Form>
    </section>
  );
}

function withFixes(mapping: string, fixes: Record<string, string>): string {
  const lines = [...mapping.split("\n"), ...Object.entries(fixes).map((fix) => fix.join("="))];
  return [...new Set(lines)].join("\n").trim();
}

function ImportAnswers({ project, options }: TabProps & { options: ImportOptions }): VNode {
  const { user } = useSignedIn();
  const [mapping, setMapping] = useState("");

  const [accepted, setAccepted] = useState(0);
  const [previewing, setPreviewing] = useState(false);
  if (!user.site_admin) return <Empty title="Only the site’s admins can upload files" />;

  function emptyTheForm(): void {
    setAccepted(accepted + 1);
    setMapping("");
  }
  return (
    <>
      <Imports
        query={apiQuery(PATH, { ...inProject(project.id), pollMs })}
        onPreviewing={setPreviewing}
        onAccepted={emptyTheForm}

        onFixes={(fixes) => setMapping(withFixes(mapping, fixes))}
      />
      <ImportForm
        key={accepted}
        hidden={previewing}

        project={project}
        options={options}
        mapping={mapping}
        setMapping={setMapping}
      />
    </>
  );
}

/** The Import tab, for a kind whose answers can be read from files. */
export function importTab(options: ImportOptions): Tab {
  const Content = ({ project }: TabProps): VNode => <ImportAnswers project={project} options={options} />;
  return { group: "setup", path: "import", name: "Import", roles: ["admin"], Content };
}
