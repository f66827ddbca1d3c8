import { useMutation } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { messageOf } from "../api/errors";
import { refresh } from "../api/queryClient";
import type { Evaluation, Source } from "../api/types";
import { count, plural } from "../format";
import { JobLine } from "../ui/JobLine";
import { Problem } from "../ui/states";
import { AddSource } from "./AddSource";

const TEXTS = {
  gold: {
    title: "Gold standards",
    add: "Add a gold standard",
    empty: "A gold standard holds the right answers. Upload files, or choose one of your releases.",
  },
  run: {
    title: "Runs",
    add: "Add a run",
    empty: "A run is what a tagger found. Upload its output, or have a model tag the texts here.",
  },
};

export function Sources({ evaluation, part }: { evaluation: Evaluation; part: Source["part"] }): VNode {
  const [adding, setAdding] = useState<{ retryOf?: Source }>();
  const removing = useMutation({ mutationFn: remove });
  const sources = evaluation.sources.filter((source) => source.part === part);
  const { title, add, empty } = TEXTS[part];
  async function remove({ id, name, ready }: Source): Promise<void> {
    if (ready && !confirm(`Remove “${name}” from this evaluation?`)) return;
    const params = { path: { evaluation_id: evaluation.id, source_id: id } };
    await call(api.DELETE("/api/evaluations/{evaluation_id}/sources/{source_id}/", { params }));
    refresh();
  }
  function close(): void {
    setAdding(undefined);
    refresh();
  }
  return (
    <section class="card sources" aria-label={title}>
      <div class="row spread">
        <h2>{title}</h2>
        <button class={sources.length ? undefined : "primary"} onClick={() => setAdding({})}>
          {add}
        </button>
      </div>
      {!sources.length && <p class="muted">{empty}</p>}
      <Problem message={messageOf(removing.error)} />
      <ul>
        {sources.map((source) => (
          <li key={source.id}>
            <div class="row spread">
              <b dir="auto">{source.name}</b>
              <span>
                {source.job?.state === "failed" && (
                  <button class="link" onClick={() => setAdding({ retryOf: source })}>
                    Try again
                  </button>
                )}
                <button class="link" aria-label={`Remove ${source.name}`} onClick={() => removing.mutate(source)}>
                  Remove
                </button>
              </span>
            </div>
            {source.ready ? (
              <small>
                {source.origin}; {plural(source.documents, "text")}.{" "}
                {Object.entries(source.labels)
                  .map(([label, spans]) => `${label} ${count(spans)}`)
                  .join(", ") || "No spans"}
                .
              </small>
            ) : (
              source.job && <JobLine job={source.job} />
            )}
            {source.notes.map((note) => (
              <small key={note} class="below caution">
                {note}
              </small>
            ))}
          </li>
        ))}
      </ul>
      {adding && <AddSource evaluation={evaluation} part={part} retryOf={adding.retryOf} onClose={close} />}
    </section>
  );
}
