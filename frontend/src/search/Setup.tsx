import type { VNode } from "preact";
import { api, call } from "../api/client";
import type { SearchState } from "../api/types";
import { count } from "../format";
import { uploadAll } from "../library/upload";
import { ActionButton, Field, Form, type Values } from "../ui/forms";
import { JobLine } from "../ui/JobLine";
import { SourceField } from "./MethodFields";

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
  reload: () => void;
}

function AidForm({ collection, state, reload, kind }: Props & { kind: keyof typeof AIDS }): VNode {
  const aid = state.aids.find((each) => each.kind === kind);
  async function send({ file, optional }: Values): Promise<void> {
    const upload = await uploadAll([{ path: file("file").name, file: file("file") }], () => undefined);
    const body = { kind, upload, source: optional("source") };
    await call(
      api.POST("/api/collections/{collection_id}/search/aids/", {
        params: { path: { collection_id: collection } },
        body,
      }),
    );
    reload();
  }
  return (
    <Form submit={aid ? "Replace it" : "Use it"} onSubmit={send}>
      <Field label={AIDS[kind][0]} hint={AIDS[kind][1]}>
        <input type="file" name="file" required />
      </Field>
      {kind === "tagged-poems" && <SourceField state={state} none="No other collection" />}
      {aid && (
        <p class="notice good">
          {aid.name}: {aid.summary}
        </p>
      )}
    </Form>
  );
}

/** For the site's admins: what some rankers need. */
export function Setup(props: Props): VNode {
  const { collection, state, reload } = props;
  const retry = (): Promise<void> =>
    call(
      api.POST("/api/collections/{collection_id}/search/rankers/", { params: { path: { collection_id: collection } } }),
    ).then(reload);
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
