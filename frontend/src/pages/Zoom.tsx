import type { Viewer } from "openseadragon";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Loading, Problem } from "../ui/states";

const VIEWER_KEYS = /^(Arrow\w+|[-+=])$/;

/** The page at full detail. Drag, pinch, scroll, or use the arrows and + and −. */
export function Zoom({ image }: { image: string }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<"loading" | "ready" | "failed">("loading");
  useEffect(() => {
    let viewer: Viewer | undefined;
    let wanted = true;
    async function open(): Promise<void> {
      const { default: OpenSeadragon } = await import("openseadragon");
      if (!wanted || !frame.current) return;
      viewer = OpenSeadragon({
        element: frame.current,
        tileSources: { type: "image", url: `${image}&size=full` },
        drawer: "canvas",
        showNavigationControl: false,
        animationTime: 0.3,
        maxZoomPixelRatio: 3,
        visibilityRatio: 1,
      });
      viewer.addHandler("open-failed", () => setState("failed"));
      viewer.addHandler("open", () => {
        viewer?.viewport.zoomBy(2, undefined, true).applyConstraints(true);
        viewer?.canvas.focus();
        setState("ready");
      });
      // It would also take W, A, S, D, R and F, which label pages.
      viewer.addHandler("canvas-key", (event) => {
        event.preventDefaultAction = !VIEWER_KEYS.test(event.originalEvent.key);
      });
    }
    open().catch(() => setState("failed"));
    return () => {
      wanted = false;
      viewer?.destroy();
    };
  }, [image]);
  return (
    <div class="zoom" data-state={state}>
      <div ref={frame} class="zoom-frame" role="group" aria-label="The page, zoomed" />
      <div class="viewer-note">
        {state === "loading" && <Loading what="Loading full detail" />}
        {state === "failed" && <Problem message="The full scan could not be loaded." />}
      </div>
    </div>
  );
}
