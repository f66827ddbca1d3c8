import { expect, test } from "vitest";
import { heightFor, placeNodes, WIDTH } from "../src/kinds/spans/names/networkLayout";

test("crowded names are moved apart, and stay in the drawing", () => {
  const nodes = Array.from({ length: 60 }, (_, id) => ({
    name: { id, name: `Mr. Name ${id}`, mentions: 100 / (id + 1) },
    place: id ? [Math.sin(id) / 50, Math.cos(3 * id) / 50] : [1, 1],
  }));
  const placed = placeNodes([...nodes, { name: { id: 99, name: "Untied", mentions: 1 }, place: null }]);
  expect(placed).toHaveLength(60);
  for (const node of placed) {
    expect(node.x > 0 && node.x < WIDTH && node.y > 0 && node.y < heightFor(60)).toBe(true);
    const close = placed.filter(({ x, y }) => Math.abs(x - node.x) < 75 && Math.abs(y - node.y) < 22);
    expect(close).toEqual([node]);
  }
});
