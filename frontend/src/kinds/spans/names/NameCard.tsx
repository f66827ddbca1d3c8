import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ApiError } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { count, labelName, plural } from "../../../format";
import { Loaded } from "../../../ui/states";
import { Switch } from "../../../ui/Switch";
import { useUrlParams } from "../../../ui/urlParams";
import { Wordings } from "./Corrections";
import { Counts, type Grouping } from "./Counts";
import { type Narrowing, Quotes } from "./Quotes";
import { onIndex, type Scope } from "./scope";
import { groupedBy, SOURCE_NAMES } from "./wording";

const PARTS: [Grouping | "mentions", string][] = [
  ["mentions", "Mentions"],
  ["book", "Books"],
  ["poem", "Poems"],
  ["poet", "Poets"],
  ["decade", "Decades"],
];

interface Props {
  scope: Scope;
  id: number;
  onOpen: (name: number | null) => void;
  onCorrected: (operation: Schemas["OperationInfo"]) => void;
}

function aboutCounts(name: Schemas["IndexedName"]): string {
  const reprints = name.printings > name.poems ? ` (${plural(name.printings, "printing")})` : "";
  const poems = name.poems ? `${plural(name.poems, "poem")}${reprints} and ` : "";
  const sources = (["gold", "people", "model"] as const).filter((source) => name[`from_${source}`]);
  if (!sources.length) return "No mention fits the filters.";
  const from = sources.map((source) => {
    const share = sources.length > 1 ? `${count(name[`from_${source}`])} ` : "";
    return `${share}from ${SOURCE_NAMES[source]}`;
  });
  return `${plural(name.mentions, "mention")} in ${poems}${plural(name.books, "book")}, ${from.join(", ")}.`;
}

/** One name, with its wordings, mentions and counts. */
export function NameCard({ scope, id, onOpen, onCorrected }: Props): VNode {
  const [params, setParams] = useUrlParams();
  const [narrowing, setNarrowing] = useState<Narrowing | null>(null);
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/{name_id}/", onIndex(scope, {}, { name_id: id })),
    placeholderData: keepPreviousData,
  });
  // A correction can leave the name with no mentions.
  const isGone = found.error instanceof ApiError && found.error.status === 404 && Boolean(params.name);
  useEffect(() => {
    if (isGone) onOpen(null);
  });
  const parts = PARTS.filter(([each]) => scope.state.has_poems || !["poem", "poet"].includes(each));
  const part = parts.find(([each]) => each === params.part)?.[0] ?? "mentions";
  function show(chosen: string, narrowed: Narrowing | null): void {
    setNarrowing(narrowed);
    setParams({ part: chosen });
  }
  return (
    <section class="card name-card" aria-label="Chosen name">
      <Loaded from={found}>
        {(entry) => (
          <>
            <h2>
              <span dir="auto">{entry.name.name}</span>{" "}
              <span class="tag">{labelName(entry.name.label, scope.project.labels)}</span>{" "}
              <span class={entry.name.linked ? "tag done" : "tag"}>{groupedBy(entry.name)}</span>{" "}
              {entry.wordings.some(({ corrected }) => corrected) && <span class="tag done">corrected</span>}
            </h2>
            <p class="muted">
              {aboutCounts(entry.name)}
              {entry.name.link && " It is in the authority list"}
              {entry.aliases.length > 0 && `, also as ${entry.aliases.join(", ")}`}
              {entry.name.link && "."}
            </p>
            <Wordings scope={scope} entry={entry} onOpen={onOpen} onCorrected={onCorrected} />
            <Switch name="What to show" options={parts} value={part} onChange={(chosen) => show(chosen, null)} />
            {part === "mentions" ? (
              <Quotes
                key={JSON.stringify([narrowing, scope.where])}
                scope={scope}
                id={id}
                narrowing={narrowing}
                onWiden={() => setNarrowing(null)}
              />
            ) : (
              <Counts key={part} scope={scope} id={id} per={part} onChoose={(row) => show("mentions", row)} />
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
