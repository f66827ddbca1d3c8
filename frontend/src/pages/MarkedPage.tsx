import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Page } from "../api/types";
import { siteUrl } from "../paths";
import { Loading } from "../ui/states";
import { Credit } from "./Credit";
import { headingOf } from "./places";

const MARGIN = 0.12; // of a line's height, round its box

/** Boxes by the class that they are drawn with. */
export type Marks = Partial<Record<"title" | "verse" | "added" | "asked", number[][]>>;

function Rectangles({ marks }: { marks: Marks }): VNode {
  const rectangles = Object.entries(marks).flatMap(([kind, boxes]) =>
    boxes.map(([left = 0, top = 0, right = 0, bottom = 0], place) => {
      const margin = MARGIN * (bottom - top);
      const size = { width: right - left + 4 * margin, height: bottom - top + 2 * margin };
      return <rect key={kind + place} class={kind} x={left - 2 * margin} y={top - margin} rx={margin} {...size} />;
    }),
  );
  return <g class="marks">{rectangles}</g>;
}

/** Draws boxes over the scan of a PageViewer. */
export function Outline({ page, marks }: { page: Page; marks: Marks }): VNode {
  return (
    <svg class="scan outline" viewBox={`0 0 ${page.width} ${page.height}`} aria-hidden="true">
      <Rectangles marks={marks} />
    </svg>
  );
}

interface Props {
  page: Page;
  marks: Marks;
  /** The boxes that must be in view; by default, the whole page. */
  showing?: number[][];
  /** How much of the page's height is shown above and below them. */
  around?: number;
  about: string;
  href?: string;
}

export function MarkedPage({ page, marks, showing, around = 0.1, about, href }: Props): VNode {
  const [failed, setFailed] = useState(false);
  const [loaded, setLoaded] = useState(false);
  const heights = showing?.length ? showing.flatMap(([, top = 0, , bottom = 0]) => [top, bottom]) : [0, page.height];
  const from = Math.max(0, Math.min(...heights) - around * page.height);
  const shown = Math.min(page.height, Math.max(...heights) + around * page.height) - from;
  const placed = { top: `${(-100 * from) / shown}%`, height: `${(100 * page.height) / shown}%` };
  return (
    <figure class="marked-page">
      <a
        href={href ?? siteUrl(`books/${page.book.id}/pages/${page.index}`)}
        style={{ aspectRatio: `${page.width} / ${shown}`, "--ratio": page.width / shown }}
      >
        <img
          src={failed ? `${page.image}&drawn=true` : page.image}
          alt={`${headingOf(page)}, with ${about} marked`}
          style={placed}
          loading="lazy"
          onLoad={() => setLoaded(true)}
          onError={() => setFailed(true)}
        />
        {!loaded && <Loading what="Loading the page" />}
        <svg
          visibility={loaded ? undefined : "hidden"}
          style={placed}
          viewBox={`0 0 ${page.width} ${page.height}`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          <Rectangles marks={marks} />
        </svg>
      </a>
      <figcaption>
        <small>
          {headingOf(page)}
          {!page.has_scan && " · no scan, so it is drawn from the text"}
          {page.has_scan && failed && " · the scan did not load, so it is drawn from the text"}
        </small>
        <Credit book={page.book} />
      </figcaption>
    </figure>
  );
}
