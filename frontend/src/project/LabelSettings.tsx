import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { refreshProject } from "../api/queries";
import type { Label } from "../api/types";
import { kindOf } from "../kinds/registry";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/forms";
import { Problem } from "../ui/states";
import { NewLabel } from "../workbench/NewLabel";
import type { TabProps } from "./tabs";

const LABEL = "/api/projects/{project_id}/labels/{label_id}/";

function Merge({ label, project, onClose }: TabProps & { label: Label; onClose: () => void }): VNode {
  const params = { path: { project_id: project.id, label_id: label.id } };
  const targets = project.labels.filter(
    ({ id, archived, region }) => id !== label.id && !archived && region === label.region,
  );
  const merge = (into: number): Promise<void> =>
    call(api.POST(`${LABEL}merge/`, { params, body: { into } })).then(refreshProject);
  return (
    <Dialog title={`Merge ${label.name}`} onClose={onClose}>
      {targets.length ? (
        <Form submit="Merge" onSubmit={({ number }) => merge(number("into"))}>
          <Field
            label="Into"
            hint={`All that is labelled ${label.name} gets this label instead. You can undo it under Activity.`}
          >
            <select name="into" required>
              <option value="">Choose…</option>
              {targets.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        </Form>
      ) : (
        <p>There is no other label {label.region ? "of whole lines " : ""}to merge it into.</p>
      )}
    </Dialog>
  );
}

function LabelRow({ label, project }: TabProps & { label: Label }): VNode {
  const action = useMutation({ mutationFn: (request: () => Promise<unknown>) => request(), onSuccess: refreshProject });
  const params = { path: { project_id: project.id, label_id: label.id } };
  const change = (body: Partial<Label>): void => action.mutate(() => call(api.PATCH(LABEL, { params, body })));
  function remove(): void {
    if (confirm(`Delete the label ${label.name}?`)) action.mutate(() => call(api.DELETE(LABEL, { params })));
  }
  const { editable, options } = kindOf(project).labels;
  const [merging, setMerging] = useState(false);
  const textBox = (field: "key" | "name" | "description", maxLength: number): VNode => (
    <td class={`label-${field}`}>
      <input
        key={label[field]}
        aria-label={`The ${field} of ${label.name}`}
        maxLength={maxLength}
        defaultValue={label[field]}
        disabled={label.archived || (!editable && field === "name")}
        onChange={(event) => change({ [field]: event.currentTarget.value })}
      />
    </td>
  );
  return (
    <>
      <tr>
        {textBox("key", 1)}
        {textBox("name", 40)}
        {textBox("description", 200)}
        {options.map((option) => (
          <td key={option} class="centre">
            {option === "colour" ? (
              <input
                type="color"
                aria-label={`The colour of ${label.name}`}
                defaultValue={label.colour}
                onChange={(event) => change({ colour: event.currentTarget.value })}
              />
            ) : (
              <input
                type="checkbox"
                aria-label={
                  option === "region"
                    ? `${label.name} goes on whole lines`
                    : `${label.name} counts as ${project.target}`
                }
                checked={action.isPending ? undefined : label[option]}
                onChange={(event) => change({ [option]: event.currentTarget.checked })}
              />
            )}
          </td>
        ))}
        {editable && (
          <td class="number">
            <button class="link" onClick={() => change({ archived: !label.archived })}>
              {label.archived ? "Restore" : "Archive"}
            </button>{" "}
            <button class="link" onClick={() => setMerging(true)}>
              Merge
            </button>{" "}
            {merging && <Merge label={label} project={project} onClose={() => setMerging(false)} />}
            <button class="link" onClick={remove}>
              Delete
            </button>
          </td>
        )}
      </tr>
      {action.error && (
        <tr>
          <td colSpan={6}>
            <Problem message={action.error.message} />
          </td>
        </tr>
      )}
    </>
  );
}

export function LabelSettings({ project }: TabProps): VNode {
  const { editable, options } = kindOf(project).labels;
  const headings = { colour: "Colour", region: "Whole lines", positive: `Counts as ${project.target}` };
  const [adding, setAdding] = useState(false);
  return (
    <section class="card">
      <div class="row spread">
        <h2>
          Labels <small>Changes are saved at once. {editable && "An archived label keeps its answers."}</small>
        </h2>
        {editable && <button onClick={() => setAdding(true)}>Add a label</button>}
      </div>
      <table class="label-table">
        <thead>
          <tr>
            <th>Key</th>
            <th>Name</th>
            <th>Description</th>
            {options.map((option) => (
              <th key={option} class="centre">
                {headings[option]}
              </th>
            ))}
            {editable && <td />}
          </tr>
        </thead>
        <tbody>
          {project.labels
            .filter((label) => !label.merged_into)
            .map((label) => (
              <LabelRow key={label.id} label={label} project={project} />
            ))}
        </tbody>
      </table>
      {adding && (
        <Dialog title="Add a label" onClose={() => setAdding(false)}>
          <NewLabel
            project={project.id}
            submit="Add"
            onAdded={() => {
              refreshProject();
              setAdding(false);
            }}
          />
        </Dialog>
      )}
    </section>
  );
}
