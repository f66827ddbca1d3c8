import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Page } from "../api/types";
import { bylineOf, titleOf } from "../format";
import type { Shortcut } from "../ui/keys";
import { Loading } from "../ui/states";
import { useWindowEvent } from "../ui/windowEvents";
import { headingOf, NUMBER_SOURCES, placeOf } from "./places";
import { Zoom } from "./Zoom";

export interface View {
  zoomed: boolean;
  reading: boolean;
  keys: Record<"zoom" | "text" | "previous" | "next", Shortcut>;
  unzoom: () => void;
}

/** How a page is looked at. Zoom ends with the page; the text stays open. */
export function useView(page: Page | undefined, turn: (by: number) => void): View {
  const [zoomedOn, setZoomedOn] = useState<number>();
  const [reading, setReading] = useState(false);
  const zoomed = page !== undefined && zoomedOn === page.id;
  const unzoom = (): void => setZoomedOn(undefined);
  return {
    zoomed,
    reading,
    unzoom,
    keys: {
      zoom: { key: "z", does: "Zoom", run: () => setZoomedOn(zoomed ? undefined : page?.id) },
      text: { key: "x", does: "Text", run: () => setReading(!reading) },
      previous: { key: "ArrowLeft", does: "Page before", run: () => zoomed || turn(-1) },
      next: { key: "ArrowRight", does: "Page after", run: () => zoomed || turn(1) },
    },
  };
}

export function PageCaption({ page }: { page: Page }): VNode {
  return (
    <span class="caption">
      <cite dir="auto">{titleOf(page.book)}</cite>
      <span class="muted byline">{bylineOf(page.book)}</span>
      <span class="muted" title={NUMBER_SOURCES[page.number_source]}>
        {placeOf(page)}
      </span>
    </span>
  );
}

export interface PageViewerProps {
  page: Page;
  view: View;
  /** Called once the page is on screen: its picture or, failing that, its text. */
  onShown?: (page: number) => void;
  /** Hides the buttons that turn to neighbouring pages. */
  fixed?: boolean;
  children?: ComponentChildren;
}

/** The scan; if it fails, the page drawn from its words; if that fails too, the text alone. */
function Picture({ page, view, onShown }: PageViewerProps): VNode {
  const [failures, setFailures] = useState(0);
  const [loaded, setLoaded] = useState(false);
  const picture = useRef<HTMLImageElement>(null);
  const source = [page.image, ...(page.has_scan ? [`${page.image}&drawn=true`] : [])][failures];
  const shown = loaded || !source;
  useLayoutEffect(() => {
    if (picture.current?.complete && picture.current.naturalWidth) setLoaded(true);
  }, []);
  useLayoutEffect(() => {
    if (shown) onShown?.(page.id);
  }, [shown, page.id, onShown]);
  function retry(): void {
    setLoaded(false);
    setFailures(0);
  }
  useWindowEvent("online", () => failures && retry());
  return (
    <>
      {source ? (
        <img
          ref={picture}
          class="scan"
          src={source}
          alt={`${headingOf(page)} of ${titleOf(page.book)}`}
          decoding="sync"
          onLoad={() => setLoaded(true)}
          onError={() => setFailures(failures + 1)}
          onDblClick={() => view.keys.zoom.run()}
        />
      ) : (
        <pre class="page-text instead" dir="auto">
          {page.text || "This page has no text."}
        </pre>
      )}
      {view.zoomed && source && <Zoom image={source} />}
      <div class="viewer-note">{!shown && <Loading what="Loading the page" />}</div>
      <div class="viewer-corner">
        {!shown && page.has_scan && !failures && (
          <button class="slow" onClick={() => setFailures(1)}>
            Draw it from the text instead
          </button>
        )}
        {shown && failures > 0 && (
          <p class="notice problem" role="alert">
            <span>The scan did not load, so this is {source ? "drawn from its text" : "its text alone"}.</span>
            <button onClick={retry}>Try again</button>
          </p>
        )}
        {!page.has_scan && <span class="tag">No scan · drawn from the text</span>}
      </div>
    </>
  );
}

export function PageViewer(props: PageViewerProps): VNode {
  const { page, view, children } = props;
  const { previous, next } = view.keys;
  const turning = !view.zoomed && !props.fixed;
  return (
    <>
      <div class="viewer" data-page={page.id}>
        <Picture key={page.id} {...props} />
        {turning && page.index > 0 && (
          <button class="turn before" aria-label={previous.does} onClick={() => previous.run()}>
            ‹
          </button>
        )}
        {turning && page.index + 1 < page.book.page_count && (
          <button class="turn after" aria-label={next.does} onClick={() => next.run()}>
            ›
          </button>
        )}
        {children}
      </div>
      {view.reading && (
        <aside class="text-panel" aria-label="Text of the page" tabIndex={0}>
          <h2>Text, as recognised</h2>
          <pre class="page-text">{page.text.trim() ? page.text : <i class="muted">No text was recognised.</i>}</pre>
        </aside>
      )}
    </>
  );
}
