import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Label, Schemas } from "../../../api/types";
import { count, labelName, plural } from "../../../format";
import { heightFor, LABEL_HEIGHT, type PlacedNode, placeNodes, WIDTH } from "./networkLayout";
import { groupedBy } from "./wording";

type Tie = Schemas["Tie"];

const MOST_LABELLED_TIES = 20;
const ARROW_LENGTH = 9;

interface Props {
  network: Schemas["DrawnNetwork"];
  labels: Label[];
  chosen: number | null;
  onOpen: (name: number) => void;
}

/** Relations of several labels from one name to another share a line. */
function merged(ties: Tie[]): Tie[] {
  const byPair = new Map<string, Tie>();
  for (const tie of ties) {
    const pair = `${tie.source}/${tie.target}`;
    const earlier = byPair.get(pair);
    byPair.set(
      pair,
      earlier ? { ...tie, weight: earlier.weight + tie.weight, label: `${earlier.label}, ${tie.label}` } : tie,
    );
  }
  return [...byPair.values()];
}

function along(from: PlacedNode, to: PlacedNode, share: number): { x: number; y: number } {
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

export function NetworkDrawing({ network, labels, chosen, onOpen }: Props): VNode {
  const nodes = useMemo(() => placeNodes(network.nodes), [network]);
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const byId = new Map(nodes.map((node) => [node.name.id, node]));
  const ties = merged(network.ties).map((tie) => ({ ...tie, from: byId.get(tie.source)!, to: byId.get(tie.target)! }));
  const heaviest = Math.max(...ties.map(({ weight }) => weight));
  const isNear = ({ source, target }: Tie): boolean => [source, target].includes(pointedAt ?? chosen ?? 0);
  const captioned = ties.filter((tie) => tie.label && (ties.length <= MOST_LABELLED_TIES || isNear(tie)));

  function onKeyDown(event: KeyboardEvent, id: number): void {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onOpen(id);
  }
  return (
    <svg
      class="network"
      viewBox={`0 0 ${WIDTH} ${heightFor(nodes.length)}`}
      role="group"
      aria-label="Drawing of the network"
    >
      <marker
        id="tie-arrow"
        viewBox="0 0 10 10"
        refY="5"
        markerWidth={ARROW_LENGTH}
        markerHeight={ARROW_LENGTH}
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 0L10 5L0 10z" />
      </marker>
      {ties.map(({ from, to, ...tie }) => {
        const length = Math.hypot(to.x - from.x, to.y - from.y);
        const end = along(from, to, tie.label ? 1 - (to.radius + ARROW_LENGTH + 1) / length : 1);
        return (
          <line
            key={`${tie.source}/${tie.target}`}
            x1={from.x}
            y1={from.y}
            x2={end.x}
            y2={end.y}
            stroke-width={1 + (5 * (tie.weight - 1)) / Math.max(heaviest - 1, 3)}
            marker-end={tie.label ? "url(#tie-arrow)" : undefined}
            data-near={isNear(tie)}
          >
            <title>{`${from.name.name} ${tie.label || "and"} ${to.name.name}: ${count(tie.weight)}`}</title>
          </line>
        );
      })}
      {captioned.map(({ from, to, label, source, target }) => (
        <text key={`${source}/${target}`} class="relation" {...along(from, to, 0.6)}>
          {label}
        </text>
      ))}
      {nodes.map(({ name, label, x, y, radius }) => (
        <g
          key={name.id}
          role="button"
          tabindex={0}
          aria-label={name.name}
          aria-current={name.id === chosen}
          data-linked={name.linked > 0}
          onClick={() => onOpen(name.id)}
          onKeyDown={(event) => onKeyDown(event, name.id)}
          onPointerEnter={() => setPointedAt(name.id)}
          onPointerLeave={() => setPointedAt(null)}
        >
          <title>{`${name.name}: ${labelName(name.label, labels)}, ${plural(name.mentions, "mention")}, ${groupedBy(name)}`}</title>
          <circle cx={x} cy={y} r={radius} />
          <text x={x} y={y + radius + LABEL_HEIGHT - 3}>
            {label}
          </text>
        </g>
      ))}
    </svg>
  );
}
