import { useQuery, type UseQueryOptions } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { refresh } from "../api/queryClient";
import type { Schemas } from "../api/types";
import { when } from "../format";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { Pager } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { listed, MARKING, undoConsequence } from "./wording";

type Operation = Schemas["OperationInfo"];

const POLL_MS = { busy: 1000, resting: 10_000 };

interface Props {
  query: (offset: number) => UseQueryOptions<Schemas["Activity"]>;
  undo: (id: number) => Promise<unknown>;
  markAsMachines?: (id: number) => Promise<unknown>;
}

interface Question {
  operation: Operation;
  title: string;
  consequence: string;
  submit: string;
  act: (id: number) => Promise<unknown>;
}

const isBusy = ({ under_way, undo_job }: Operation): boolean =>
  under_way || (undo_job !== null && isUnderWay(undo_job));

export const pollMs = ({ operations }: Schemas["Activity"]): number =>
  operations.some(isBusy) ? POLL_MS.busy : POLL_MS.resting;

function Outcome({ operation }: { operation: Operation }): VNode | null {
  const { state, undo_job, undone_by, undone_at } = operation;
  if (state === "undoing" && undo_job) return <JobLine job={undo_job} />;
  if (!undone_at) return null;
  const takenBack = listed(operation.taken_back);
  const kept = listed(operation.kept);
  return (
    <small role="status">
      {undone_by ? `Undone by ${undone_by}` : "Undone, since it stopped half way"}, {when(undone_at)}.
      {takenBack && ` Taken back: ${takenBack}.`}
      {kept && ` Kept, because later work rests on it: ${kept}.`}
    </small>
  );
}

function Entry(
  props: Pick<Props, "undo" | "markAsMachines"> & { operation: Operation; ask: (question: Question) => void },
): VNode {
  const { operation, undo, markAsMachines, ask } = props;
  const { state, kind } = operation;
  const wholly = state === "undone" && !listed(operation.kept);
  const consequence = undoConsequence(kind);
  return (
    <li class={wholly ? "operation undone" : "operation"}>
      <div class="stack">
        <p>
          <span dir="auto">{operation.summary}</span>{" "}
          {kind === "import_machine_answers" && <span class="tag">machine</span>}{" "}
          {operation.under_way && <span class="tag running">running</span>}
          {state === "undone" && <span class="tag">{wholly ? "undone" : "partly undone"}</span>}
        </p>
        <small>
          By {operation.done_by || "a command on the server"}, {when(operation.done_at)}
        </small>
        <Outcome operation={operation} />
      </div>
      {!wholly && !isBusy(operation) && (
        <div class="row">
          {markAsMachines && kind === "import_annotations" && state === "done" && (
            <button class="link" onClick={() => ask({ operation, ...MARKING, act: markAsMachines })}>
              Mark as a machine’s…
            </button>
          )}
          <button onClick={() => ask({ operation, title: "Undo this?", consequence, submit: "Undo", act: undo })}>
            {state === "done" ? "Undo…" : "Undo the rest…"}
          </button>
        </div>
      )}
    </li>
  );
}

/** What was done in bulk, by whom, with Undo. */
export function Activity({ query, undo, markAsMachines }: Props): VNode {
  const [offset, setOffset] = useState(0);
  const [question, setQuestion] = useState<Question>();
  const found = useQuery(query(offset));
  async function confirm({ act, operation }: Question): Promise<void> {
    await act(operation.id).finally(refresh);
    setQuestion(undefined);
  }
  return (
    <Loaded from={found}>
      {({ operations, total }) =>
        total ? (
          <>
            <ul class="card" aria-label="Activity">
              {operations.map((operation) => (
                <Entry key={operation.id} {...{ operation, undo, markAsMachines }} ask={setQuestion} />
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={setOffset} />
            {question && (
              <Dialog title={question.title} onClose={() => setQuestion(undefined)}>
                <Form
                  submit={question.submit}
                  onSubmit={() => confirm(question)}
                  onCancel={() => setQuestion(undefined)}
                >
                  <p dir="auto">
                    <b>{question.operation.summary}</b>
                  </p>
                  <p>{question.consequence}</p>
                </Form>
              </Dialog>
            )}
          </>
        ) : (
          <Empty title="Nothing to undo yet">
            <p>Imports, merges and bulk decisions will be listed here.</p>
          </Empty>
        )
      }
    </Loaded>
  );
}
