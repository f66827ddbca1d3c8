import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { siteUrl } from "../paths";
import { Download } from "../ui/Download";
import { SearchBox } from "../ui/SearchBox";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { loadSwaggerUi, type ShowSchema } from "./swaggerUi";

function Viewer({ show, schema }: { show: ShowSchema; schema: object }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const narrow = useRef<(words: string) => void>(undefined);
  useEffect(() => {
    narrow.current = show(frame.current!, schema);
  }, [show, schema]);
  return (
    <>
      <SearchBox name="Find a route" words="" onChange={(words) => narrow.current?.(words)} />
      <div ref={frame} class="api-reference" />
    </>
  );
}

export function Reference(): VNode {
  const schema = useQuery(apiQuery("/api/schema/"));
  const viewer = useQuery({ queryKey: ["Swagger UI"], queryFn: loadSwaggerUi });
  return (
    <Shell title="API reference">
      <header>
        <h1>API reference</h1>
        <p class="muted">
          Send <a href={siteUrl("account")}>a token</a> as <code>Authorization: Token …</code>. If a request is refused,
          the reply’s <code>detail</code> says why. You can also download the{" "}
          <Download path="api/schema/" name="scansion-openapi.json">
            OpenAPI schema
          </Download>
          .
        </p>
      </header>
      <Loaded from={schema}>
        {(loaded) => <Loaded from={viewer}>{(show) => <Viewer show={show} schema={loaded} />}</Loaded>}
      </Loaded>
    </Shell>
  );
}
