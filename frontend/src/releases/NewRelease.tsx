import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { Project, Release, Schemas } from "../api/types";
import { kindOf } from "../kinds/registry";
import { Choice, Field, Form, type FormValues, Percent } from "../ui/forms";
import { Preview, type Selection } from "./Preview";
import { ReleaseFields } from "./ReleaseFields";

const USUAL: Selection = { dev_share: 0.1, test_share: 0.1, singles: true, unfinished: false, keep_reprints: false };

function AdminChoices({ project }: { project: Project }): VNode {
  return (
    <>
      <Choice name="unfinished">So does a {kindOf(project).items.noun} that still waits for another annotator</Choice>
      {kindOf(project).items.arePages && (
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
  onCancel,
}: {
  project: Project;
  earlier: Release[];
  onDone: () => Promise<void>;
  onCancel: () => void;
}): VNode {
  const { items, releaseFormats } = kindOf(project);
  const formats = Object.entries(releaseFormats);
  const [selection, setSelection] = useState(USUAL);
  const [withIiif, setWithIiif] = useState(false);
  function preview({ target }: Event): void {
    const { name, value, valueAsNumber, checked, validity } = target as HTMLInputElement;
    if (name === "formats" && value === "iiif") setWithIiif(checked);
    if (name in USUAL) setSelection({ ...selection, [name]: checked });
    if (["dev", "test"].includes(name) && validity.valid)
      setSelection({ ...selection, [`${name}_share`]: (valueAsNumber || 0) / 100 });
  }
  async function release({ text, texts, number, checked }: FormValues): Promise<void> {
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
      formats: texts("formats") as Schemas["NewReleaseRequest"]["formats"],
      iiif_address: withIiif ? text("iiif_address") : "",
    };
    await call(api.POST("/api/projects/{project_id}/releases/", { ...inProject(project.id), body }));
    await onDone();
  }
  return (
    <section class="card narrow" onChange={preview}>
      <h2>
        New release <small>A release never changes. Annotators appear under pseudonyms.</small>
      </h2>
      <Form submit="Freeze the release" onSubmit={release} onCancel={onCancel}>
        <ReleaseFields earlier={earlier.length} addedToCard="Counts, agreement and effort" />
        <div class="columns">
          <Percent
            label="Dev split"
            name="dev"
            value={10}
            most={50}
            hint={`The share of ${items.noun}s for tuning models. Each ${items.groupNoun} stays whole.`}
          />
          <Percent
            label="Test split"
            name="test"
            value={10}
            most={50}
            hint={`The share for testing. A ${items.groupNoun} never changes its split.`}
          />
          <Field label="Page images">
            <select name="images">
              <option value="">None</option>
              <option value="screen">JPEG, up to 1,600 pixels</option>
              <option value="full">JPEG, full size</option>
            </select>
          </Field>
        </div>
        {formats.length > 0 && (
          <fieldset>
            <legend>Besides JSON Lines and Parquet</legend>
            <div class="row choices">
              {formats.map(([value, name]) => (
                <Choice key={value} name="formats" value={value}>
                  {name}
                </Choice>
              ))}
            </div>
          </fieldset>
        )}
        {withIiif && (
          <Field
            label="Web address of the release"
            hint="Where you will put its unzipped folder. The IIIF files work only there. Choose page images too, or your own scans are replaced by pages drawn from the text."
          >
            <input name="iiif_address" type="url" required maxLength={500} placeholder="https://example.org/poems/v1" />
          </Field>
        )}
        <div>
          <Choice name="singles" defaultChecked>
            A {items.noun} that was planned for one annotator counts as gold
          </Choice>
          {project.my_role === "admin" && <AdminChoices project={project} />}
        </div>
        <Preview project={project} query={selection} />
      </Form>
    </section>
  );
}
