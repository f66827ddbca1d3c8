import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { plural } from "../../../format";
import { Table } from "../../../ui/Table";
import type { Entity } from "./requests";

interface Props {
  entities: Entity[];
  total: number;
  open: Entity | undefined;
  onOpen: (entity: Entity) => void;
}

function SharingTag({ entity }: { entity: Entity }): VNode | null {
  if (entity.shared && !entity.unshared_aliases.length) return null;
  return <span class="tag">{entity.shared ? "partly shared" : "unshared"}</span>;
}

export function EntityTable({ entities, total, open, onOpen }: Props): VNode {
  const table = useRef<HTMLDivElement>(null);
  useEffect(() => {
    table.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [open?.id]);
  return (
    <div ref={table} class="entity-table">
      <Table
        rows={entities}
        columns={[
          {
            heading: plural(total, "entity"),
            cell: (entity) => (
              <>
                <button class="link" dir="auto" aria-current={entity.id === open?.id} onClick={() => onOpen(entity)}>
                  {entity.name}
                </button>
                <small dir="auto">{entity.note || entity.aliases.join(" · ")}</small>
              </>
            ),
          },
          { heading: "Type", words: true, cell: ({ type }) => <small>{type}</small> },
          { heading: "", cell: (entity) => <SharingTag entity={entity} /> },
        ]}
      />
    </div>
  );
}
