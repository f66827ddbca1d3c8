import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { Project, Release } from "../api/types";
import { groupNoun, isJudging, itemNoun } from "../judging/kinds";
import { Choice, Field, Form, Percent, type Values } from "../ui/forms";
import { Preview, type Selection } from "./Preview";

const FORMATS = {
  conll: "CoNLL, nested",
  "conll-flat": "CoNLL, flat",
  brat: "brat",
  doccano: "doccano",
  "label-studio": "Label Studio",
};

const LICENCES = ["CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC0 1.0"];
const USUAL: Selection = { dev_share: 0.1, test_share: 0.1, singles: true, unfinished: false, keep_reprints: false };

function AdminChoices({ project }: { project: Project }): VNode {
  return (
    <>
      <Choice name="unfinished">So does a {itemNoun(project)} that still waits for another annotator</Choice>
      {!isJudging(project) && (
        <Choice name="keep_reprints">Keep pages in dev and test whose poem is also on a training page</Choice>
      )}
      <Choice name="names">
        Name the annotators{" "}
        <small>
          with their comments, notes and times of day. Whoever has this release can then tell who is who in the others
        </small>
      </Choice>
    </>
  );
}

export function NewRelease({
  project,
  earlier,
  onDone,
}: {
  project: Project;
  earlier: Release[];
  onDone: () => void;
}): VNode {
  const [selection, setSelection] = useState(USUAL);
  function preview({ target }: Event): void {
    const { name, valueAsNumber, checked, validity } = target as HTMLInputElement;
    if (name in USUAL) setSelection({ ...selection, [name]: checked });
    if (["dev", "test"].includes(name) && validity.valid)
      setSelection({ ...selection, [`${name}_share`]: (valueAsNumber || 0) / 100 });
  }
  async function release({ text, texts, number, checked }: Values): Promise<void> {
    const body = {
      name: text("name"),
      description: text("description"),
      licence: text("licence"),
      images: text("images") as "" | "screen" | "full",
      dev_share: number("dev") / 100,
      test_share: number("test") / 100,
      pseudonyms: !checked("names"),
      singles: checked("singles"),
      unfinished: checked("unfinished"),
      keep_reprints: checked("keep_reprints"),
      formats: texts("formats") as (keyof typeof FORMATS)[],
    };
    await call(api.POST("/api/projects/{project_id}/releases/", { ...inProject(project.id), body }));
    onDone();
  }
  return (
    <section class="card narrow" onChange={preview}>
      <h2>
        New release <small>It never changes, and gives people pseudonyms.</small>
      </h2>
      <Form submit="Freeze the release" onSubmit={release} onCancel={onDone}>
        <div class="columns">
          <Field label="Name">
            <input name="name" required maxLength={80} autocomplete="off" defaultValue={`v${earlier.length + 1}`} />
          </Field>
          <Field label="Licence">
            <input name="licence" maxLength={200} placeholder="Such as CC BY 4.0" list="licences" />
          </Field>
          <datalist id="licences">
            {LICENCES.map((licence) => (
              <option key={licence} value={licence} />
            ))}
          </datalist>
        </div>
        <Field
          label="Description"
          hint="Markdown, for the top of the data card. Counts, agreement and effort are added."
        >
          <textarea name="description" rows={3} maxLength={20_000} />
        </Field>
        <div class="columns">
          <Percent
            label="Dev split"
            name="dev"
            value={10}
            most={50}
            hint={`Of the ${itemNoun(project)}s. No ${groupNoun(project)} is divided.`}
          />
          <Percent
            label="Test split"
            name="test"
            value={10}
            most={50}
            hint={`A ${groupNoun(project)} that has a split keeps it.`}
          />
          <Field label="Page images">
            <select name="images">
              <option value="">None</option>
              <option value="screen">JPEG, up to 1,600 pixels</option>
              <option value="full">JPEG, full size</option>
            </select>
          </Field>
        </div>
        {project.kind === "span" && (
          <fieldset>
            <legend>Besides JSON Lines and Parquet</legend>
            <div class="row choices">
              {Object.entries(FORMATS).map(([value, name]) => (
                <Choice key={value} name="formats" value={value}>
                  {name}
                </Choice>
              ))}
            </div>
          </fieldset>
        )}
        <div>
          <Choice name="singles" defaultChecked>
            A {itemNoun(project)} that was planned for one annotator counts as gold
          </Choice>
          {project.my_role === "admin" && <AdminChoices project={project} />}
        </div>
        <Preview project={project} query={selection} />
      </Form>
    </section>
  );
}
