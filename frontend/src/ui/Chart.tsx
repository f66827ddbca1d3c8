import type * as Plot from "@observablehq/plot";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Problem } from "./states";

export type PlotLibrary = typeof Plot;

interface Props {
  /** It must give the chart an `ariaLabel`. */
  draw: (library: PlotLibrary, width: number) => Element;
  /** The chart is drawn again when this changes, as JSON. */
  dependsOn: unknown;
}

/** A chart by Observable Plot, which is loaded only when one is first shown. */
export function Chart({ draw, dependsOn }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const latestDraw = useRef(draw);
  latestDraw.current = draw;
  const [failed, setFailed] = useState(false);
  const data = JSON.stringify(dependsOn);
  useEffect(() => {
    function show(library: PlotLibrary): void {
      const chart = latestDraw.current(library, frame.current?.clientWidth ?? 480);
      chart.querySelector("style")?.remove(); // the content policy allows none inline
      chart.setAttribute("role", "img");
      chart.querySelectorAll("[aria-label]").forEach((part) => part.removeAttribute("aria-label"));
      frame.current?.replaceChildren(chart);
    }
    import("@observablehq/plot").then(show).catch(() => setFailed(true));
  }, [data]);
  return failed ? <Problem message="The chart could not be loaded." /> : <div ref={frame} class="curve" />;
}
