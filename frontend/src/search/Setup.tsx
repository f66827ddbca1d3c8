import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { refresh } from "../api/queryClient";
import type { Job, SearchState } from "../api/types";
import { count } from "../format";
import { EncodingField } from "../library/EncodingField";
import { uploadAll } from "../library/upload";
import { ActionButton, Field, Form, type Values } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { ImportPreview, type Preview } from "./ImportPreview";
import { SourceField } from "./MethodFields";

const POLL_MS = 500;
const AIDS = {
  lexicon: [
    "Lexicon of emotions",
    "For emotion vectors. Rows of word, emotion and 0 or 1, as in the NRC lexicon, or a column for each emotion.",
  ],
  "tagged-poems": [
    "Tagged poems",
    "For category vectors and the learned combination. A table with the columns text and tags.",
  ],
} as const;

interface Props {
  collection: number;
  state: SearchState;
}

/** The last message of a job, once it has ended. */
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

function AidForm({ collection, state, kind }: Props & { kind: keyof typeof AIDS }): VNode {
  const aid = state.aids.find((each) => each.kind === kind);
  const [preview, setPreview] = useState<Preview>();
  const [round, setRound] = useState(0);
  async function showPreview(values: Values): Promise<void> {
    const file = values.file("file");
    const upload = await uploadAll([{ path: file.name, file }], () => undefined);
    const params = { path: { collection_id: collection } };
    const body = { kind, upload, encoding: values.text("encoding"), source: values.optional("source") };
    const send = (dry_run: boolean): Promise<Job> =>
      call(api.POST("/api/collections/{collection_id}/search/aids/", { params, body: { ...body, dry_run } }));
    async function confirm(): Promise<void> {
      await send(false);
      setRound(round + 1);
      refresh();
    }
    const headline = await outcomeOf(await send(true));
    const details = aid ? [`It takes the place of ${aid.name}.`] : [];
    setPreview({ file: file.name, headline, details, submit: aid ? "Replace it" : "Use it", confirm });
  }
  return (
    <>
      <Form key={round} submit="Preview" onSubmit={showPreview}>
        <Field label={AIDS[kind][0]} hint={AIDS[kind][1]}>
          <input type="file" name="file" required />
        </Field>
        <EncodingField />
        {kind === "tagged-poems" && <SourceField state={state} none="No other collection" />}
        {aid && (
          <p class="notice good">
            {aid.name}: {aid.summary}
          </p>
        )}
      </Form>
      {preview && <ImportPreview preview={preview} onClose={() => setPreview(undefined)} />}
    </>
  );
}

/** For the site's admins: what some rankers need. */
export function Setup(props: Props): VNode {
  const { collection, state } = props;
  const retry = (): Promise<void> =>
    call(
      api.POST("/api/collections/{collection_id}/search/rankers/", { params: { path: { collection_id: collection } } }),
    ).then(refresh);
  return (
    <>
      <p>
        <b>Sentence model.</b>{" "}
        {state.sentence_model_installed
          ? `${state.sentence_model} has read ${count(state.encoded)} of ${count(state.documents)}.`
          : state.sentence_model
            ? `${state.sentence_model} is not installed yet.`
            : "This site has turned it off."}
      </p>
      {state.jobs.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
      {state.jobs.some((job) => job.state === "failed" && job.kind !== "read_aid") && (
        <div class="row">
          <ActionButton onClick={retry}>Try again</ActionButton>
        </div>
      )}
      <AidForm {...props} kind="lexicon" />
      <AidForm {...props} kind="tagged-poems" />
    </>
  );
}
