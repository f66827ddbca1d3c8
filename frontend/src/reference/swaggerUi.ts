/** Swagger UI, which the server has from drf-spectacular-sidecar. It is large, so it is loaded only when needed. */
import { siteUrl } from "../paths";

/** Returns the function that narrows the list to the routes that have some words. */
export type ShowSchema = (frame: HTMLElement, schema: object) => (words: string) => void;

interface SwaggerUi {
  layoutActions: { updateFilter: (words: string) => void };
}

declare const SwaggerUIBundle: (options: object) => SwaggerUi;

/** The part of Immutable.js that the filter uses. */
interface Collection<T> {
  size: number;
  map: (change: (member: T) => T) => Collection<T>;
  filter: (keep: (member: T) => boolean) => Collection<T>;
}

interface Route {
  getIn: (path: string[]) => string | undefined;
}

interface Section {
  get: (key: "operations") => Collection<Route>;
  set: (key: "operations", routes: Collection<Route>) => Section;
}

/** Swagger UI's own filter reads only the names of sections. This one reads each route's address and description. */
function opsFilter(sections: Collection<Section>, typed: string): Collection<Section> {
  const words = typed.toLowerCase().split(" ");
  function matches(route: Route): boolean {
    const parts = [route.getIn(["method"]), route.getIn(["path"]), route.getIn(["operation", "description"])];
    const text = parts.join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  }
  return sections
    .map((section) => section.set("operations", section.get("operations").filter(matches)))
    .filter((section) => section.get("operations").size > 0);
}

function addToPage(element: HTMLElement): Promise<unknown> {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error("The API viewer could not be loaded."));
    document.head.prepend(element);
  });
}

export async function loadSwaggerUi(): Promise<ShowSchema> {
  if (typeof SwaggerUIBundle === "undefined") {
    const href = siteUrl("static/swagger-ui/swagger-ui.css");
    const src = siteUrl("static/swagger-ui/swagger-ui-bundle.js");
    await addToPage(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    await addToPage(Object.assign(document.createElement("script"), { src }));
  }
  return (domNode, spec) => {
    const viewer = SwaggerUIBundle({
      domNode,
      spec,
      filter: true,
      plugins: [() => ({ fn: { opsFilter } })],
      defaultModelRendering: "model",
      defaultModelExpandDepth: 3,
      defaultModelsExpandDepth: -1,
      // It is for reading only: a request sent from here would act on real projects.
      supportedSubmitMethods: [],
      validatorUrl: null,
    });
    return viewer.layoutActions.updateFilter;
  };
}
