import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Evaluation, Source } from "../api/types";
import { EncodingField } from "../library/EncodingField";
import { FileDrop } from "../library/FileDrop";
import { type Picked, uploadAll } from "../library/upload";
import { Dialog } from "../ui/Dialog";
import { Choice, Field, Form, type FormValues } from "../ui/forms";
import { pairLines, pairs } from "../ui/pairs";
import { QueryProblem } from "../ui/states";
import { Switch } from "../ui/Switch";
import { inEvaluation } from "./scores";

const ROUTE = "/api/evaluations/{evaluation_id}/sources/";

interface Props {
  evaluation: Evaluation;
  part: Source["part"];
  /** A source that could not be read. Its name and fixes fill the form for another try. */
  retryOf?: Source;
  onClose: () => void;
}

function Select({
  label,
  name,
  options,
}: {
  label: string;
  name: string;
  options: { id: number | string; name: string }[];
}): VNode {
  return (
    <Field label={label}>
      <select name={name}>
        {options.map((each) => (
          <option key={each.id} value={each.id}>
            {each.name}
          </option>
        ))}
      </select>
    </Field>
  );
}

function columnsOf(typed: string): number[] {
  const columns = typed
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  if (!columns.every((column) => Number.isInteger(column) && column > 0))
    throw new Error("Give the tag columns as numbers, from 1.");
  return columns;
}

/** The name of the chosen folder, or of the only file. */
function nameOf(files: Picked[]): string {
  const path = files[0]?.path ?? "";
  if (files.length > 1 && !path.includes("/")) return "";
  return path.replace(/\/.*|\.\w+$/, "");
}

export function AddSource({ evaluation, part, retryOf, onClose }: Props): VNode {
  const here = inEvaluation(evaluation.id);
  const choices = useQuery(apiQuery(ROUTE, here));
  const [origin, setOrigin] = useState<"files" | "site">("files");
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();
  const golds = evaluation.sources.filter((source) => source.part === "gold" && source.ready);
  const { releases = [], models = [], taggers = [], suggesters = [] } = choices.data ?? {};
  const runners = [
    ...models.map(({ id, name }) => ({ id: `model:${id}`, name, fields: { model: id } })),
    ...suggesters.map(({ id, name }) => ({ id: `suggester:${id}`, name, fields: { suggester: id } })),
    ...taggers.map((name) => ({ id: `:${name}`, name, fields: { tagger: name } })),
  ];
  const offered = part === "gold" ? releases : runners;
  const whyUnavailable =
    part === "gold"
      ? "None of your span projects has a release yet."
      : "First add a gold standard, so that the model has texts to read.";
  const isAvailable = offered.length > 0 && (part === "gold" || golds.length > 0);

  async function originOf({ text, number, checked }: FormValues) {
    if (origin === "site") {
      if (!isAvailable) throw new Error(whyUnavailable);
      const name = offered.find(({ id }) => String(id) === text("chosen"))!.name.slice(0, 80);
      if (part === "gold") return { name, release: number("chosen"), split: text("split") as "" };
      return { name, texts: number("texts"), ...runners.find(({ id }) => id === text("chosen"))!.fields };
    }
    if (!files.length) throw new Error("Choose some files.");
    const name = text("name").trim() || nameOf(files).slice(0, 80);
    if (!name) throw new Error("Give it a name.");
    const options = {
      name,
      mapping: pairs(text("fixes")),
      columns: columnsOf(text("columns")),
      encoding: text("encoding"),
      empty_is_done: checked("empty"),
    };
    const upload = await uploadAll(files, setUploaded, `api/evaluations/${evaluation.id}/`).finally(() =>
      setUploaded(undefined),
    );
    return { upload, ...options };
  }
  async function add(values: FormValues): Promise<void> {
    const from = await originOf(values);
    await call(api.POST(ROUTE, { ...here, body: { part, ...from, name: values.text("name").trim() || from.name } }));
    onClose();
  }

  return (
    <Dialog title={part === "gold" ? "Add a gold standard" : "Add a run"} onClose={onClose}>
      <Form submit="Add" onSubmit={add}>
        <Switch
          name="From"
          options={[
            ["files", part === "gold" ? "Files" : "A tagger’s files"],
            ["site", part === "gold" ? "A release" : "Run a model"],
          ]}
          value={origin}
          onChange={setOrigin}
        />
        {origin === "files" && (
          <FileDrop files={files} setFiles={setFiles} uploaded={uploaded}>
            CoNLL, HIPE, brat, doccano, Label Studio, Prodigy, spaCy, WebAnno TSV, or Scansion’s own. The tokens and
            file names need not match those of the other gold standards and runs.
          </FileDrop>
        )}
        {origin === "site" && <QueryProblem of={choices} />}
        {origin === "site" && choices.data && !isAvailable && <p class="muted">{whyUnavailable}</p>}
        {origin === "site" && isAvailable && (
          <div class="columns">
            <Select label={part === "gold" ? "Release" : "Model"} name="chosen" options={offered} />
            {part === "gold" ? (
              <Select
                label="Split"
                name="split"
                options={["", "test", "dev", "train"].map((id) => ({ id, name: id || "all" }))}
              />
            ) : (
              <Select label="On the texts of" name="texts" options={golds} />
            )}
          </div>
        )}
        <div class="columns">
          <Field label="Name in the grid">
            <input
              name="name"
              maxLength={80}
              dir="auto"
              autocomplete="off"
              placeholder={origin === "files" ? nameOf(files) : ""}
              defaultValue={retryOf?.name}
            />
          </Field>
          {origin === "files" && (
            <Field
              label="Tag columns of CoNLL or HIPE files"
              hint="If each line has a token, a gold tag and a predicted tag, give 1 for the gold standard and 2 for the run."
            >
              <input name="columns" autocomplete="off" placeholder="all" />
            </Field>
          )}
        </div>
        {origin === "files" && (
          <details open={Boolean(retryOf)}>
            <summary>
              {part === "gold" ? "Mistyped tags, encoding and empty texts" : "Mistyped tags and encoding"}
            </summary>
            <Field label="Tags to mend" hint="One OLD=NEW on each line.">
              <textarea
                name="fixes"
                rows={2}
                spellcheck={false}
                placeholder="I-PERSN=I-PERSON"
                defaultValue={pairLines(retryOf?.fixes ?? {})}
              />
            </Field>
            <EncodingField />
            {part === "gold" && (
              <Choice name="empty">Texts with no spans were checked, and have nothing in them</Choice>
            )}
          </details>
        )}
      </Form>
    </Dialog>
  );
}
