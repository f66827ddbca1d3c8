import type { VNode } from "preact";
import { Download } from "../ui/Download";

export function PoemExports({ collection }: { collection: number }): VNode {
  return (
    <div class="row">
      {Object.entries({ jsonl: "JSON Lines", csv: "CSV" }).map(([ending, name]) => (
        <Download key={ending} class="button" path={`api/collections/${collection}/export/poems.${ending}`}>
          Export all <small>{name}</small>
        </Download>
      ))}
    </div>
  );
}
