import type { VNode } from "preact";
import type { Schemas } from "../api/types";
import { titleOf, when } from "../format";
import { type Work, workAddress } from "./describing";

type Decision = Schemas["WorkDecisionInfo"];

function Side({ of, here }: { of: Decision["moved"]; here: number }): VNode {
  const name = <bdi>“{of.name}”</bdi>;
  return (
    <>
      {of.work && of.work !== here ? <a href={workAddress(of.work)}>{name}</a> : name}{" "}
      <small>
        (<bdi>{titleOf(of.book)}</bdi>)
      </small>
    </>
  );
}

export function Decisions({ work, onUndo }: { work: Work; onUndo: (decision: number) => void }): VNode {
  const here = work.summary.id;
  return (
    <section class="card" aria-label="Joins and splits">
      <h2>Joins and splits</h2>
      <ul class="stack">
        {work.decisions.map(({ id, action, moved, stayed, made_by, made_at, undone_by, undone_at }) => (
          <li key={id} class="heading">
            <div class={undone_at ? "muted" : undefined}>
              {made_by} {action === "join" ? "joined" : "split"} <Side of={moved} here={here} />{" "}
              {action === "join" ? "to" : "from"} <Side of={stayed} here={here} />
              <small class="below">
                {when(made_at)}
                {undone_at && ` · undone by ${undone_by}, ${when(undone_at)}`}
              </small>
            </div>
            {work.may_correct && !undone_at && (
              <button type="button" onClick={(event) => event.detail < 2 && onUndo(id)}>
                Undo
              </button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
