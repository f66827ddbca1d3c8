import type { Schemas } from "../../../api/types";

export interface PlacedNode {
  name: Schemas["IndexedName"];
  label: string;
  x: number;
  y: number;
  radius: number;
}

export const WIDTH = 680;
export const LABEL_HEIGHT = 17;

const LETTER_WIDTH = 7.2;
const LONGEST_LABEL = 22;
const GAP = 6;
const MARGIN = 45;
const LEAST_RANGE = 0.05;
const ROUNDS = 200;

/** Each node has its label under it. */
const halfWidth = ({ label, radius }: PlacedNode): number => Math.max(radius, (LETTER_WIDTH * label.length) / 2);

export const heightFor = (nodes: number): number => Math.min(1100, 300 + 9 * nodes);

/** Each goes halfway between its place and its rank, which widens a crowded middle and keeps the order. */
function stretched(values: number[], length: number): number[] {
  const least = Math.min(...values);
  const range = Math.max(...values) - least;
  if (range < LEAST_RANGE) return values.map(() => length / 2);
  const sorted = values.toSorted((first, second) => first - second);
  return values.map((value) => {
    const share = ((value - least) / range + sorted.indexOf(value) / (values.length - 1)) / 2;
    return MARGIN + share * (length - 2 * MARGIN);
  });
}

/** Moves two nodes apart by the shortest way if they or their labels overlap. Returns whether they did. */
function separate(first: PlacedNode, second: PlacedNode): boolean {
  const across = halfWidth(first) + halfWidth(second) + GAP - Math.abs(second.x - first.x);
  const down = first.radius + second.radius + LABEL_HEIGHT + GAP - Math.abs(second.y - first.y);
  if (across <= 0 || down <= 0) return false;
  const axis = across < down ? "x" : "y";
  const step = (Math.min(across, down) / 2 + 1) * (second[axis] < first[axis] ? -1 : 1);
  first[axis] -= step;
  second[axis] += step;
  return true;
}

function keepInside(node: PlacedNode, height: number): void {
  node.x = Math.min(Math.max(node.x, halfWidth(node) + GAP), WIDTH - halfWidth(node) - GAP);
  node.y = Math.min(Math.max(node.y, node.radius + GAP), height - node.radius - LABEL_HEIGHT - GAP);
}

/** Scales the server’s layout to the drawing, and then makes room for the labels. A node’s area shows its mentions. */
export function placeNodes(nodes: Schemas["NetworkNode"][]): PlacedNode[] {
  const tied = nodes.flatMap(({ name, place }) => (place ? [{ name, x: place[0]!, y: place[1]! }] : []));
  const height = heightFor(tied.length);
  const xs = stretched(
    tied.map(({ x }) => x),
    WIDTH,
  );
  const ys = stretched(
    tied.map(({ y }) => y),
    height,
  );
  const most = Math.max(...tied.map(({ name }) => name.mentions));
  const placed = tied.map(({ name }, at) => {
    const letters = [...name.name];
    const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name.name;
    return { name, label, x: xs[at]!, y: ys[at]!, radius: Math.max(4, 20 * Math.sqrt(name.mentions / most)) };
  });
  for (let round = 0; round < ROUNDS; round++) {
    placed.forEach((node) => keepInside(node, height));
    const moved = placed.flatMap((node, at) => placed.slice(at + 1).filter((other) => separate(node, other)));
    if (!moved.length) break;
  }
  return placed;
}
