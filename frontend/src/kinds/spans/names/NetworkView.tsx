import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { capital, count, plural } from "../../../format";
import { Loaded } from "../../../ui/states";
import { Switch } from "../../../ui/Switch";
import { Table } from "../../../ui/Table";
import { useUrlParams } from "../../../ui/urlParams";
import { Files } from "./Files";
import { Select } from "./Filters";
import type { ViewProps } from "./ListView";
import { NetworkDrawing } from "./NetworkDrawing";
import { onIndex } from "./scope";

type Ties = "sentence" | "page" | "poem" | "chapter" | "relation";
type Network = Schemas["DrawnNetwork"];

const TIES: Record<Ties, string> = {
  sentence: "In one sentence",
  page: "On one page",
  poem: "In one poem",
  chapter: "In one chapter",
  relation: "Related by people",
};
const SIZES = [15, 30, 60, 100];
const USUAL_SIZE = 30;
const FILES = { "network.graphml": "GraphML", "network.gexf": "GEXF" };

function NameButton({ name, onOpen }: { name: Schemas["IndexedName"]; onOpen: (id: number) => void }): VNode {
  return (
    <button class="link" dir="auto" onClick={() => onOpen(name.id)}>
      {name.name}
    </button>
  );
}

function TieTable({ network, ties, onOpen }: { network: Network; ties: Ties; onOpen: (id: number) => void }): VNode {
  const names = new Map(network.nodes.map(({ name }) => [name.id, name]));
  const isRelation = ties === "relation";
  return (
    <Table
      rows={network.ties}
      columns={[
        { heading: "Name", cell: ({ source }) => <NameButton name={names.get(source)!} onOpen={onOpen} /> },
        isRelation && { heading: "Relation", words: true, cell: ({ label }) => label },
        {
          heading: "Other name",
          words: true,
          cell: ({ target }) => <NameButton name={names.get(target)!} onOpen={onOpen} />,
        },
        { heading: isRelation ? "Times marked" : `${capital(ties)}s`, cell: ({ weight }) => count(weight) },
      ]}
    />
  );
}

function aboutTies({ ties: shown, all_ties, windows }: Network, ties: Ties): string {
  const cut =
    shown.length < all_ties ? ` The strongest ${count(shown.length)} of ${count(all_ties)} ties are shown.` : "";
  if (ties === "relation") return `A tie is a relation that people marked between two mentions.${cut}`;
  const headings = ties === "chapter" ? " A book with no headings such as “Chapter IV” is one chapter." : "";
  return `A tie’s weight is the number of ${ties}s that name both, of ${plural(windows, ties)} with any of these names.${headings}${cut}`;
}

export function NetworkView({ scope, chosen, onOpen, card }: ViewProps): VNode {
  const [params, setParams] = useUrlParams();
  const { project, state, which } = scope;
  const offered = (Object.keys(TIES) as Ties[]).filter(
    (each) => (each !== "poem" || state.has_poems) && (each !== "relation" || project.relation_labels.length > 0),
  );
  const ties = offered.find((each) => each === params.ties) ?? "sentence";
  const size = SIZES.find((each) => each === Number(params.size)) ?? USUAL_SIZE;
  const form = params.as === "table" ? "table" : "drawing";
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/network/", onIndex(scope, { ...which, ties, size })),
    placeholderData: keepPreviousData,
  });
  const open = chosen ?? found.data?.nodes[0]?.name.id;

  function content(network: Network): VNode {
    const alone = network.nodes.filter(({ place }) => !place);
    const hasTies = network.ties.length > 0;
    return (
      <>
        {!hasTies && (
          <p class="empty">{network.nodes.length ? "No two of these names are tied." : "No name matches."}</p>
        )}
        {hasTies && form === "table" && <TieTable network={network} ties={ties} onOpen={onOpen} />}
        {hasTies && form === "drawing" && (
          <NetworkDrawing network={network} labels={project.labels} chosen={chosen} onOpen={onOpen} />
        )}
        {alone.length > 0 && (
          <p class="untied">
            <span class="muted">With no tie:</span>
            {alone.map(({ name }) => (
              <NameButton key={name.id} name={name} onOpen={onOpen} />
            ))}
          </p>
        )}
        <small>
          {aboutTies(network, ties)}
          {form === "drawing" && " A circle’s area shows the mentions. It is hollow if only the machine grouped them."}
        </small>
        <Files
          scope={scope}
          title={`These ${plural(network.nodes.length, "name")}`}
          files={FILES}
          more={{ ties, size }}
        />
        <Files scope={scope} title="Up to 1,000 names" files={FILES} more={{ ties }} />
      </>
    );
  }
  return (
    <div class="columns uneven names">
      <section class="card" aria-label="Network" aria-busy={found.isPlaceholderData}>
        <div class="row">
          <Select
            name="Ties"
            value={ties}
            options={offered.map((each) => [each, TIES[each]])}
            onChange={(each) => setParams({ ties: each })}
          />
          <Select
            name="Size"
            value={size}
            options={SIZES.map((each) => [each, `Up to ${each} names`])}
            onChange={(each) => setParams({ size: each })}
          />
          <Switch
            name="Form"
            options={[
              ["drawing", "Drawing"],
              ["table", "Table"],
            ]}
            value={form}
            onChange={(as) => setParams({ as })}
          />
        </div>
        <Loaded from={found}>{content}</Loaded>
      </section>
      {open && card(open)}
    </div>
  );
}
