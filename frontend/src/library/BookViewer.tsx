import type { VNode } from "preact";
import { ViewerScreen } from "../viewer/ViewerScreen";

export function BookViewer({ id }: { id: number }): VNode {
  const back = { name: "Book", path: `books/${id}` };
  return <ViewerScreen book={id} manifest={`api/books/${id}/iiif/manifest.json`} panel="canvas" back={back} />;
}
