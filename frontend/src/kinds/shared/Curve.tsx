import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../../ui/states";

interface Props {
  across: string;
  /** One or two. Each point is how much was learned from, and a score from 0 to 1. */
  lines: { name: string; points: [number, number][] }[];
}

const LOOKS = [
  { colour: "var(--accent)", dashes: undefined },
  { colour: "var(--muted)", dashes: "5 4" },
];

async function draw({ across, lines }: Props, width: number): Promise<Element> {
  const { plot, lineY, dot, text } = await import("@observablehq/plot");
  const all = lines.flatMap(({ points }) => points);
  const ends = lines.map(({ points }) => points.at(-1)!);
  const highest = ends.findIndex(([, score]) => ends.every(([, other]) => other <= score));
  const most = Math.max(...all.map(([x]) => x));
  const lowest = Math.min(0.5, ...all.map(([, y]) => y));
  const chart = plot({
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
  chart.querySelector("style")?.remove(); // the content policy allows none inline
  chart.setAttribute("role", "img");
  chart.querySelectorAll("[aria-label]").forEach((part) => part.removeAttribute("aria-label"));
  return chart;
}

/** A learning curve. It is drawn once, so give it a `key` that changes with its data. */
export function Curve(props: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [first] = useState(props);
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    draw(first, frame.current?.clientWidth ?? 480).then(
      (chart) => frame.current?.replaceChildren(chart),
      () => setFailed(true),
    );
  }, [first]);
  return failed ? <Problem message="The chart could not be loaded." /> : <div ref={frame} class="curve" />;
}
