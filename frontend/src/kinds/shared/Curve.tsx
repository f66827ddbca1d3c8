import type { VNode } from "preact";
import { Chart, type PlotLibrary } from "../../ui/Chart";

interface Props {
  across: string;
  /** One or two. Each point is how much was learned from, and a score from 0 to 1. */
  lines: { name: string; points: [number, number][] }[];
}

const LOOKS = [
  { colour: "var(--accent)", dashes: undefined },
  { colour: "var(--muted)", dashes: "5 4" },
];

function draw({ plot, lineY, dot, text }: PlotLibrary, { across, lines }: Props, width: number): Element {
  const all = lines.flatMap(({ points }) => points);
  const ends = lines.map(({ points }) => points.at(-1)!);
  const highest = ends.findIndex(([, score]) => ends.every(([, other]) => other <= score));
  const most = Math.max(...all.map(([x]) => x));
  const lowest = Math.min(0.5, ...all.map(([, y]) => y));
  return plot({
    width,
    height: 230,
    marginRight: 44,
    marginBottom: 38,
    style: { fontSize: "12px", fontFamily: "inherit" },
    ariaLabel: "Learning curve",
    x: { label: across, labelArrow: "none", labelAnchor: "center", domain: [0, most], ticks: 5 },
    y: { label: null, domain: [lowest, 1], nice: true, grid: true, ticks: 5 },
    marks: lines.flatMap(({ name, points }, place) => {
      const { colour, dashes } = LOOKS[place]!;
      const beside = { textAnchor: "start", dx: 9, dy: place === highest ? -6 : 6 } as const;
      return [
        lineY(points, { x: "0", y: "1", stroke: colour, strokeDasharray: dashes, strokeWidth: 2 }),
        dot(points, { fill: colour, title: ([, score]: number[]) => `${name} ${score!.toFixed(3)}` }),
        text([ends[place]], { text: () => name, fill: colour, ...beside }),
      ];
    }),
  });
}

/** A learning curve. */
export function Curve(props: Props): VNode {
  return <Chart draw={(library, width) => draw(library, props, width)} dependsOn={props} />;
}
