import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { refresh } from "../api/queryClient";
import type { Job, SearchState } from "../api/types";
import { count } from "../format";
import { EncodingField } from "../library/EncodingField";
import { uploadAll } from "../library/upload";
import { ActionButton, Field, Form, type FormValues } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { ImportPreview, type Preview } from "./ImportPreview";
import { SourceField } from "./MethodFields";

const POLL_MS = 500;
const RESOURCES = {
  lexicon: {
    label: "Lexicon of emotions",
    hint: "Needed to rank by emotion vectors. Each row has a word, an emotion and 0 or 1, as in the NRC lexicon; or else there is a column for each emotion.",
  },
  "tagged-poems": {
    label: "Tagged poems",
    hint: "Needed to rank by category vectors or by the learned combination. It is a table with the columns text and tags.",
  },
  "outside-corpus": {
    label: "Outside corpus",
    hint: "Needed for outside expansion, which adds related words from other writing, such as an encyclopaedia. It is a text file, JSON Lines with a text in each row, or a ZIP of such files.",
  },
} as const;

interface Props {
  collection: number;
  state: SearchState;
}

/** Waits for a job to end, and returns its last message. */
async function outcomeOf(first: Job): Promise<string> {
  let job = first;
  while (isUnderWay(job)) {
    if (job.no_worker) throw new Error("No worker is running to read the file. Start one, and try again.");
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await call(api.GET("/api/jobs/{job_id}/", { params: { path: { job_id: job.id } } }));
  }
  if (job.state !== "done") throw new Error(job.message);
  return job.message;
}

function ResourceForm({ collection, state, kind }: Props & { kind: keyof typeof RESOURCES }): VNode {
  const current = state.aids.find((each) => each.kind === kind);
  const [preview, setPreview] = useState<Preview>();
  const [formKey, setFormKey] = useState(0);
  async function showPreview(values: FormValues): Promise<void> {
    const file = values.file("file");
    const upload = await uploadAll([{ path: file.name, file }], () => undefined);
    const params = { path: { collection_id: collection } };
    const body = { kind, upload, encoding: values.text("encoding"), source: values.optional("source") };
    const send = (dry_run: boolean): Promise<Job> =>
      call(api.POST("/api/collections/{collection_id}/search/aids/", { params, body: { ...body, dry_run } }));
    async function confirm(): Promise<void> {
      await send(false);
      setFormKey(formKey + 1);
      refresh();
    }
    const headline = await outcomeOf(await send(true));
    const details = current ? [`It will replace ${current.name}.`] : [];
    setPreview({ file: file.name, headline, details, submit: current ? "Replace it" : "Use it", confirm });
  }
  return (
    <>
      <Form key={formKey} submit="Preview" onSubmit={showPreview}>
        <Field label={RESOURCES[kind].label} hint={RESOURCES[kind].hint}>
          <input type="file" name="file" required />
        </Field>
        <EncodingField />
        {kind === "tagged-poems" && <SourceField state={state} none="No other collection" />}
        {current && (
          <p class="notice good">
            {current.name}: {current.summary}
          </p>
        )}
      </Form>
      {preview && <ImportPreview preview={preview} onClose={() => setPreview(undefined)} />}
    </>
  );
}

function sentenceModelStatus(state: SearchState): string {
  if (!state.sentence_model) return "This site has turned it off.";
  if (!state.sentence_model_installed) return `${state.sentence_model} is not installed yet.`;
  return `${state.sentence_model} has read ${count(state.encoded)} of ${count(state.documents)}.`;
}

/** Lets a site admin supply the model and the files that some rankers need. */
export function RankerSetup(props: Props): VNode {
  const { collection, state } = props;
  const retry = (): Promise<void> =>
    call(
      api.POST("/api/collections/{collection_id}/search/rankers/", { params: { path: { collection_id: collection } } }),
    ).then(refresh);
  return (
    <>
      <p>
        <b>Sentence model.</b> {sentenceModelStatus(state)}
      </p>
      {state.jobs.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
      {state.jobs.some((job) => job.state === "failed" && job.kind !== "read_aid") && (
        <div class="row">
          <ActionButton onClick={retry}>Try again</ActionButton>
        </div>
      )}
      <ResourceForm {...props} kind="lexicon" />
      <ResourceForm {...props} kind="tagged-poems" />
      <ResourceForm {...props} kind="outside-corpus" />
    </>
  );
}
