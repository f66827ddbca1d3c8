import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project } from "../api/types";
import { EncodingField } from "../library/EncodingField";
import { FileDrop } from "../library/FileDrop";
import { Imports, pollMs } from "../library/Imports";
import { type Picked, uploadAll } from "../library/upload";
import { Field, Form, type Values } from "../ui/forms";
import { pairs } from "../ui/pairs";
import { Empty } from "../ui/states";
import type { TabProps } from "./tabs";

const PATH = "/api/projects/{project_id}/imports/";

interface FormProps {
  project: Project;
  hidden: boolean;
  mapping: string;
  setMapping: (mapping: string) => void;
}

function ImportForm({ project, hidden, mapping, setMapping }: FormProps): VNode {
  const { user } = useSignedIn();
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();

  async function preview({ text, checked }: Values): Promise<void> {
    if (!files.length) throw new Error("Choose some files.");
    const options = {
      mapping: pairs(mapping),
      people: pairs(text("people")),
      annotator: text("annotator"),
      encoding: text("encoding"),
      empty_is_done: checked("empty"),
      made_by: text("made_by") as "people" | "machine",
    };
    const upload = await uploadAll(files, setUploaded).finally(() => setUploaded(undefined));
    await call(api.POST(PATH, { ...inProject(project.id), body: { upload, dry_run: true, ...options } }));
    refresh();
    scrollTo(0, 0);
  }

  return (
    <section class="card" hidden={hidden}>
      <h2>{project.kind === "span" ? "Import texts and annotations" : "Import page labels"}</h2>
      <Form submit="Preview" onSubmit={preview}>
        <FileDrop files={files} setFiles={setFiles} uploaded={uploaded}>
          {project.kind === "span"
            ? "Plain text to label; or CoNLL, HIPE, brat, doccano, Label Studio, Prodigy, spaCy, an INCEpTION or WebAnno export, or Scansion’s JSON Lines and Parquet."
            : "CSV or JSON Lines with book, leaf, label and annotator; or class labels from doccano, Label Studio or Prodigy."}{" "}
          Importing a file again changes nothing.
        </FileDrop>
        <fieldset class="stack">
          <legend>Who made the answers in these files?</legend>
          <label class="choice">
            <input type="radio" name="made_by" value="people" required />
            <span>People, or they have no answers. They count in agreement, training and gold.</span>
          </label>
          <label class="choice">
            <input type="radio" name="made_by" value="machine" required />
            <span>A tagger or another machine. They are kept apart, and people still get these pages.</span>
          </label>
        </fieldset>
        <div class="columns">
          <Field label="Rename tags and labels" hint="One OLD=NEW on each line. OLD=O drops a label.">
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
            hint="A name in the files, and its username here. Others become members whom you can invite."
          >
            <textarea name="people" rows={3} spellcheck={false} placeholder={`1=${user.username}`} />
          </Field>
          <Field
            label="Annotator, for files that name none"
            hint="Files of one text, such as Emma_1 and Emma_2, need none."
          >
            <input name="annotator" maxLength={150} autocomplete="off" />
          </Field>
          <EncodingField />
        </div>
        {project.kind === "span" && (
          <label class="choice">
            <input type="checkbox" name="empty" />
            Texts with no spans were checked, and have nothing in them
          </label>
        )}
      </Form>
    </section>
  );
}

function withFixes(mapping: string, fixes: Record<string, string>): string {
  const lines = [...mapping.split("\n"), ...Object.entries(fixes).map((fix) => fix.join("="))];
  return [...new Set(lines)].join("\n").trim();
}

export function ImportAnswers({ project }: TabProps): VNode {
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

        {...{ project, mapping, setMapping }}
      />
    </>
  );
}
