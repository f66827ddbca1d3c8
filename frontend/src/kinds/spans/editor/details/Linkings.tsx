import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { inProject } from "../../../../api/client";
import { apiQuery } from "../../../../api/queries";
import type { Schemas } from "../../../../api/types";
import { plural, when } from "../../../../format";
import { ActionButton } from "../../../../ui/forms";
import { QueryProblem } from "../../../../ui/states";
import type { WorkbenchProps } from "../../../../workbench/state";
import { undoLinking } from "./bookLinking";
import { useEntities } from "./entities";
import { entityName } from "./wording";

type Linking = Schemas["Linking"];

function effectOf({ mentions, remembered }: Linking): string {
  const effects = [
    mentions > 0 && `${plural(mentions, "mention")} on other pages`,
    remembered && "suggested on later pages",
  ];
  return effects.filter(Boolean).join(", and ");
}

/** The part of the history that takes back “link every like mention” after its page has been left. */
export function Linkings({ workbench }: WorkbenchProps): VNode {
  const { project, outbox, tasks } = workbench;
  const found = useQuery(apiQuery("/api/projects/{project_id}/authority/linkings/", inProject(project.id)));
  const [undone, setUndone] = useState<ReadonlySet<number>>(new Set());
  const linkings = found.data ?? [];
  const { entities } = useEntities(
    project.id,
    linkings.map(({ link }) => link),
  );

  async function undo(operation: number): Promise<void> {
    await outbox.flush();
    await undoLinking(project.id, operation);
    setUndone((earlier) => new Set(earlier).add(operation));
    await tasks.rereadNearby({ currentToo: true });
  }

  if (!linkings.length) return <QueryProblem of={found} />;
  return (
    <details class="linkings">
      <summary>Like mentions that you linked ({linkings.length})</summary>
      <small>
        Undo changes your other pages, but not the one that you were on, nor a link that you have changed since.
      </small>
      <ul>
        {linkings.map((linking) => (
          <li key={linking.operation}>
            <span class="stack">
              <span>
                <q dir="auto">{linking.words}</q> to <b dir="auto">{entityName(linking.link, entities)}</b>, in{" "}
                <cite dir="auto">{linking.book}</cite>
              </span>
              <small>
                {when(linking.done_at)}: {effectOf(linking)}
              </small>
            </span>
            {undone.has(linking.operation) ? (
              <span class="tag" role="status">
                undone
              </span>
            ) : (
              <ActionButton onClick={() => undo(linking.operation)}>Undo</ActionButton>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}
