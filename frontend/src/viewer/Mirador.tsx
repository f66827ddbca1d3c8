import type { VNode } from "preact";
import { useState } from "preact/hooks";
// Its ready-made bundle, which the package does not export by name.
import bundle from "../../node_modules/mirador/dist/mirador.min.js?url";
import { siteUrl } from "../paths";
import { Loading, Problem } from "../ui/states";

interface Props {
  /** From the site's root. */
  manifest: string;
  /** The side panel that is open at first: the list of annotations, or that of poems and pages. */
  panel: "annotations" | "canvas";
}

type MiradorWindow = Window & { Mirador: { viewer: (settings: object) => void } };

function settings({ manifest, panel }: Props): object {
  const fontFamily = "system-ui, sans-serif";
  return {
    id: "mirador",
    selectedTheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
    theme: { typography: { fontFamily } },
    windows: [{ manifestId: new URL(siteUrl(manifest), location.href).href }],
    window: {
      allowClose: false,
      allowMaximize: false,
      hideWindowTitle: true,
      highlightAllAnnotations: true,
      sideBarOpen: true,
      sideBarPanel: panel,
      defaultSidebarPanelWidth: 280,
    },
    workspace: { type: "single", showZoomControls: true },
    workspaceControlPanel: { enabled: false },
    osdConfig: { drawer: "canvas", preserveViewport: false, maxZoomPixelRatio: 3 },
  };
}

/** The IIIF viewer. It has a frame to itself, so that its styles and the site's stay apart. */
export function Mirador(props: Props): VNode {
  const [state, setState] = useState<"loading" | "shown" | "failed">("loading");
  function start(frame: HTMLIFrameElement): void {
    const inside = frame.contentDocument;
    if (!inside?.getElementById("mirador")) return setState("failed");
    const script = inside.createElement("script");
    script.src = bundle;
    script.onerror = () => setState("failed");
    script.onload = () => {
      (frame.contentWindow as MiradorWindow).Mirador.viewer(settings(props));
      setState("shown");
    };
    inside.head.append(script);
  }
  return (
    <div class="mirador">
      {state === "loading" && <Loading />}
      {state === "failed" && <Problem message="The viewer could not be loaded." retry={() => location.reload()} />}
      <iframe
        title="Mirador"
        class={state}
        src={siteUrl("static/viewer.html")}
        onLoad={(event) => start(event.currentTarget)}
      />
    </div>
  );
}
