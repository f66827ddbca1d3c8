import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { useResource } from "../api/hooks";
import type { Project, Release } from "../api/types";
import { plural } from "../format";
import { groupNoun, itemNoun } from "../judging/kinds";
import { at } from "../paths";
import { Choice, Field, Form, Percent, type Values } from "../ui/forms";

const FORMATS = {
  conll: "CoNLL, nested",
  "conll-flat": "CoNLL, flat",
  brat: "brat",
  doccano: "doccano",
  "label-studio": "Label Studio",
};

interface Splitting {
  dev_share: number;
  test_share: number;
  singles: boolean;
}

function SplitPreview({ project, query }: { project: Project; query: Splitting }): VNode {
  const params = { path: { project_id: project.id }, query };
  const { data, error } = useResource(
    () => call(api.GET("/api/projects/{project_id}/releases/splits/", { params })),
    query,
  );
  const sizes = data?.map(
    ({ split, books, pages }) =>
      `${split}, ${plural(pages, itemNoun(project))} of ${plural(books, groupNoun(project))}`,
  );
  return (
    <p class="notice" role="status">
      {sizes
        ? `It will have: ${sizes.join("; ")}. Each ${groupNoun(project)} stays there for good.`
        : error || "Working out the splits…"}
    </p>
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
  const pseudonymous = earlier.some(({ summary }) => summary?.pseudonyms);
  const [splitting, setSplitting] = useState<Splitting>({ dev_share: 0.1, test_share: 0.1, singles: true });
  function preview({ target }: Event): void {
    const { name, valueAsNumber, checked, validity } = target as HTMLInputElement;
    if (name === "singles") setSplitting({ ...splitting, singles: checked });
    if (["dev", "test"].includes(name) && validity.valid)
      setSplitting({ ...splitting, [`${name}_share`]: valueAsNumber / 100 });
  }
  const here = inProject(project.id);
  const shelves = useResource(() => call(api.GET("/api/projects/{project_id}/cases/", here))).data?.shelves;
  const unsettled = (shelves?.open ?? 0) + (shelves?.waiting ?? 0);
  async function release({ text, texts, number, checked }: Values): Promise<void> {
    const body = {
      name: text("name"),
      description: text("description"),
      licence: text("licence"),
      images: text("images") as "" | "screen" | "full",
      dev_share: number("dev") / 100,
      test_share: number("test") / 100,
      pseudonyms: checked("pseudonyms"),
      singles: checked("singles"),
      formats: texts("formats") as (keyof typeof FORMATS)[],
    };
    await call(api.POST("/api/projects/{project_id}/releases/", { ...here, body }));
    onDone();
  }
  return (
    <section class="card narrow" onChange={preview}>
      <h2>
        New release <small>It can never be changed or deleted.</small>
      </h2>
      {unsettled > 0 && (
        <p class="notice warning">
          <span>Not yet settled, and so left out of the gold: {plural(unsettled, "page")}.</span>
          <a href={at(`projects/${project.id}/adjudication`)}>Adjudicate</a>
        </p>
      )}
      <Form submit="Freeze the release" onSubmit={release} onCancel={onDone}>
        <div class="columns">
          <Field label="Name">
            <input name="name" required maxLength={80} autocomplete="off" defaultValue={`v${earlier.length + 1}`} />
          </Field>
          <Field label="Licence">
            <input name="licence" maxLength={200} placeholder="Such as CC BY 4.0" />
          </Field>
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
            hint={`A ${groupNoun(project)} released before keeps its split.`}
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
            A page with one answer counts as gold
          </Choice>
          <Choice name="pseudonyms" defaultChecked={pseudonymous}>
            Use pseudonyms{" "}
            <small>and leave out comments and notes, which may name people. Book names stay as they are</small>
          </Choice>
          {earlier.length > 0 && (
            <small>Whoever has one release with names and one with pseudonyms can match them up.</small>
          )}
        </div>
        <SplitPreview project={project} query={splitting} />
      </Form>
    </section>
  );
}
