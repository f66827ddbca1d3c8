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
import { Choice, Field, Form, type Values } from "../ui/forms";
import { pairLines, pairs } from "../ui/pairs";
import { QueryProblem } from "../ui/states";
import { Switch } from "../ui/Switch";
import { inEvaluation } from "./words";

const ROUTE = "/api/evaluations/{evaluation_id}/sources/";

interface Props {
  evaluation: Evaluation;
  part: Source["part"];
  /** One that could not be read, to be tried again. */
  again?: Source;
  onClose: () => void;
}

function Select({
  label,
  name,
  among,
}: {
  label: string;
  name: string;
  among: { id: number | string; name: string }[];
}): VNode {
  return (
    <Field label={label}>
      <select name={name}>
        {among.map((each) => (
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

/** The folder's name, or the one file's. */
const nameOf = (files: Picked[]): string =>
  files[0] && (files.length === 1 || files[0].path.includes("/")) ? files[0].path.replace(/\/.*|\.\w+$/, "") : "";

export function AddSource({ evaluation, part, again, onClose }: Props): VNode {
  const here = inEvaluation(evaluation.id);
  const choices = useQuery(apiQuery(ROUTE, here));
  const [origin, setOrigin] = useState<"files" | "site">("files");
  const [files, setFiles] = useState<Picked[]>([]);
  const [uploaded, setUploaded] = useState<number>();
  const golds = evaluation.sources.filter((source) => source.part === "gold" && source.ready);
  const { releases = [], models = [], taggers = [] } = choices.data ?? {};
  const offered = part === "gold" ? releases : [...models, ...taggers.map((name) => ({ id: `:${name}`, name }))];
  const lacking =
    part === "gold"
      ? "No span project of yours has a release."
      : "First add a gold standard, whose texts a model can read.";
  const possible = offered.length > 0 && (part === "gold" || golds.length > 0);

  async function originOf({ text, number, checked }: Values) {
    if (origin === "site") {
      if (!possible) throw new Error(lacking);
      const name = offered.find(({ id }) => String(id) === text("chosen"))!.name.slice(0, 80);
      if (part === "gold") return { name, release: number("chosen"), split: text("split") as "" };
      const tagger = text("chosen").startsWith(":") ? { tagger: text("chosen").slice(1) } : { model: number("chosen") };
      return { name, texts: number("texts"), ...tagger };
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
  async function add(values: Values): Promise<void> {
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
            CoNLL, HIPE, brat, doccano, Label Studio, Prodigy, spaCy, WebAnno TSV, or Scansion’s own. Tokens and file
            names need not match the others’.
          </FileDrop>
        )}
        {origin === "site" && <QueryProblem of={choices} />}
        {origin === "site" && choices.data && !possible && <p class="muted">{lacking}</p>}
        {origin === "site" && possible && (
          <div class="columns">
            <Select label={part === "gold" ? "Release" : "Model"} name="chosen" among={offered} />
            {part === "gold" ? (
              <Select
                label="Split"
                name="split"
                among={["", "test", "dev", "train"].map((id) => ({ id, name: id || "all" }))}
              />
            ) : (
              <Select label="On the texts of" name="texts" among={golds} />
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
              defaultValue={again?.name}
            />
          </Field>
          {origin === "files" && (
            <Field
              label="Tag columns of CoNLL or HIPE files"
              hint="If they hold token, gold and predicted, give 1 for the gold and 2 for the run."
            >
              <input name="columns" autocomplete="off" placeholder="all" />
            </Field>
          )}
        </div>
        {origin === "files" && (
          <details open={Boolean(again)}>
            <summary>
              {part === "gold" ? "Mistyped tags, encoding and empty texts" : "Mistyped tags and encoding"}
            </summary>
            <Field label="Tags to mend" hint="One OLD=NEW on each line.">
              <textarea
                name="fixes"
                rows={2}
                spellcheck={false}
                placeholder="I-PERSN=I-PERSON"
                defaultValue={pairLines(again?.fixes ?? {})}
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
