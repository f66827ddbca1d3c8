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
import { describeCounts, MARK_AS_MACHINE, undoConsequence } from "./texts";

type Operation = Schemas["OperationInfo"];

const POLL_MS = { busy: 1000, idle: 10_000 };

interface Props {
  query: (offset: number) => UseQueryOptions<Schemas["Activity"]>;
  undo: (id: number) => Promise<unknown>;
  markAsMachines?: (id: number) => Promise<unknown>;
}

interface Confirmation {
  operation: Operation;
  title: string;
  consequence: string;
  submit: string;
  run: (id: number) => Promise<unknown>;
}

const isBusy = ({ under_way, undo_job }: Operation): boolean =>
  under_way || (undo_job !== null && isUnderWay(undo_job));

export const pollMs = ({ operations }: Schemas["Activity"]): number =>
  operations.some(isBusy) ? POLL_MS.busy : POLL_MS.idle;

function Outcome({ operation }: { operation: Operation }): VNode | null {
  const { state, undo_job, undone_by, undone_at } = operation;
  if (state === "undoing" && undo_job) return <JobLine job={undo_job} />;
  if (!undone_at) return null;
  const takenBack = describeCounts(operation.taken_back);
  const kept = describeCounts(operation.kept);
  return (
    <small role="status">
      {undone_by ? `Undone by ${undone_by}` : "Undone automatically, because it stopped half way"}, {when(undone_at)}.
      {takenBack && ` Taken back: ${takenBack}.`}
      {kept && ` Kept, because later work depends on it: ${kept}.`}
    </small>
  );
}

function OperationRow(
  props: Pick<Props, "undo" | "markAsMachines"> & {
    operation: Operation;
    onConfirm: (confirmation: Confirmation) => void;
  },
): VNode {
  const { operation, undo, markAsMachines, onConfirm } = props;
  const { state, kind } = operation;
  const fullyUndone = state === "undone" && !describeCounts(operation.kept);
  const consequence = undoConsequence(kind);
  return (
    <li class={fullyUndone ? "operation undone" : "operation"}>
      <div class="stack">
        <p>
          <span dir="auto">{operation.summary}</span>{" "}
          {kind === "import_machine_answers" && <span class="tag">machine</span>}{" "}
          {operation.under_way && <span class="tag running">running</span>}
          {state === "undone" && <span class="tag">{fullyUndone ? "undone" : "partly undone"}</span>}
        </p>
        <small>
          By {operation.done_by || "a command on the server"}, {when(operation.done_at)}
        </small>
        <Outcome operation={operation} />
      </div>
      {!fullyUndone && !isBusy(operation) && (
        <div class="row">
          {markAsMachines && kind === "import_annotations" && state === "done" && (
            <button class="link" onClick={() => onConfirm({ operation, ...MARK_AS_MACHINE, run: markAsMachines })}>
              Mark as a machine’s…
            </button>
          )}
          <button onClick={() => onConfirm({ operation, title: "Undo this?", consequence, submit: "Undo", run: undo })}>
            {state === "done" ? "Undo…" : "Undo the rest…"}
          </button>
        </div>
      )}
    </li>
  );
}

/** Lists imports, merges and other bulk operations, and offers to undo each. */
export function Activity({ query, undo, markAsMachines }: Props): VNode {
  const [offset, setOffset] = useState(0);
  const [confirmation, setConfirmation] = useState<Confirmation>();
  const found = useQuery(query(offset));
  async function confirm({ run, operation }: Confirmation): Promise<void> {
    await run(operation.id).finally(refresh);
    setConfirmation(undefined);
  }
  return (
    <Loaded from={found}>
      {({ operations, total }) =>
        total ? (
          <>
            <ul class="card" aria-label="Activity">
              {operations.map((operation) => (
                <OperationRow
                  key={operation.id}
                  operation={operation}
                  undo={undo}
                  markAsMachines={markAsMachines}
                  onConfirm={setConfirmation}
                />
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={setOffset} />
            {confirmation && (
              <Dialog title={confirmation.title} onClose={() => setConfirmation(undefined)}>
                <Form
                  submit={confirmation.submit}
                  onSubmit={() => confirm(confirmation)}
                  onCancel={() => setConfirmation(undefined)}
                >
                  <p dir="auto">
                    <b>{confirmation.operation.summary}</b>
                  </p>
                  <p>{confirmation.consequence}</p>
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
