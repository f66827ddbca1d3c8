import type { Schemas } from "../../../api/types";
import { count } from "../../../format";
import type { PlotLibrary } from "../../../ui/Chart";
import { decadeName } from "./wording";

const STYLE = { fontSize: "13px", fontFamily: "inherit" };
const ROW_HEIGHT = 24;
const LETTER_WIDTH = 7;
const LONGEST_TITLE = 24;
const WIDEST_CELL = 110;

const shortened = (title: string): string =>
  [...title].length > LONGEST_TITLE ? `${[...title].slice(0, LONGEST_TITLE - 1).join("")}…` : title;

/** Rows go by their places, since two may have one title. */
function rowAxis(titles: string[]) {
  const shown = titles.map(shortened);
  return {
    marginLeft: 16 + LETTER_WIDTH * Math.max(...shown.map((title) => title.length)),
    y: {
      label: null,
      tickSize: 0,
      domain: shown.map((_, place) => place),
      tickFormat: (place: number) => shown[place],
    },
  };
}

export function drawBars(
  { plot, barX, text }: PlotLibrary,
  width: number,
  name: string,
  bars: { title: string; value: number }[],
): Element {
  const places = { x: "value", y: (_: unknown, place: number) => place };
  return plot({
    ...rowAxis(bars.map(({ title }) => title)),
    width,
    height: 26 + ROW_HEIGHT * bars.length,
    marginTop: 2,
    marginRight: 48,
    marginBottom: 24,
    style: STYLE,
    ariaLabel: name,
    x: { label: name, labelArrow: "none", labelAnchor: "center", ticks: [] },
    marks: [
      barX(bars, { ...places, fill: "var(--accent)", fillOpacity: 0.75, insetTop: 2, insetBottom: 2, title: "title" }),
      text(bars, { ...places, text: ({ value }: { value: number }) => count(value), textAnchor: "start", dx: 5 }),
    ],
  });
}

export function drawDecades(
  { plot, cell, text }: PlotLibrary,
  width: number,
  name: string,
  { names, decades }: Schemas["Decades"],
): Element {
  const cells = decades.flatMap(({ decade, counts }) =>
    counts.map((value, place) => ({ decade: decadeName(decade), place, value })),
  );
  const most = Math.max(1, ...cells.map(({ value }) => value));
  const places = { x: "decade", y: "place" };
  const rows = rowAxis(names.map((each) => each.name));
  return plot({
    ...rows,
    width: Math.min(width, rows.marginLeft + WIDEST_CELL * decades.length),
    height: 30 + ROW_HEIGHT * names.length,
    marginTop: 28,
    marginRight: 2,
    marginBottom: 2,
    padding: 0.06,
    style: STYLE,
    ariaLabel: name,
    x: { label: null, axis: "top", tickSize: 0, type: "band", domain: decades.map(({ decade }) => decadeName(decade)) },
    opacity: { type: "sqrt", domain: [0, most], range: [0.03, 0.5] },
    marks: [
      cell(cells, { ...places, fill: "var(--accent)", fillOpacity: "value", rx: 2 }),
      text(cells, {
        ...places,
        text: ({ value }: { value: number }) => (value ? count(value) : ""),
        fill: "var(--ink)",
      }),
    ],
  });
}
