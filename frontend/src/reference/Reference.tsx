import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { at } from "../paths";
import { Download } from "../ui/Download";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  type?: string;
  description?: string;
  nullable?: boolean;
  default?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

type Content = { content?: Record<string, { schema: Schema }> } | undefined;

interface Operation {
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

function resolved(schema: Schema, all: OpenApi): Schema {
  const inner = schema.$ref
    ? all.components.schemas[schema.$ref.split("/").at(-1)!]
    : (schema.allOf?.[0] ?? schema.items);
  return inner ? resolved(inner, all) : schema;
}

const withCode = (text = ""): (string | VNode)[] =>
  text.split("`").map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));

function Fields({ of, all, sent }: { of: Schema; all: OpenApi; sent?: boolean }): VNode {
  const { properties = {}, required = [] } = resolved(of, all);
  return (
    <ul class="fields">
      {Object.entries(properties).map(([name, field]) => {
        const inner = resolved(field, all);
        const facts = [
          (field.type === "array" ? "list of " : "") +
            (inner.enum?.map((each) => JSON.stringify(each)).join(" | ") ?? inner.type ?? "any"),
          field.nullable && "or null",
          sent && required.includes(name) && "required",
          field.default !== undefined && `default ${JSON.stringify(field.default)}`,
        ];
        return (
          <li key={name}>
            <code>{name}</code> <small>{facts.filter(Boolean).join(", ")}</small>{" "}
            {withCode(field.description?.split("\n\n*")[0]?.replace(/^\* `.*/s, ""))}
            {inner.properties && <Fields of={inner} all={all} sent={sent} />}
          </li>
        );
      })}
    </ul>
  );
}

function Details({ operation, all }: { operation: Operation; all: OpenApi }): VNode {
  const query = operation.parameters?.filter((each) => each.in === "query") ?? [];
  const asSchema = {
    properties: Object.fromEntries(query.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: query.filter((each) => each.required).map(({ name }) => name),
  };
  const parts: [string, Content][] = [
    ...(operation.requestBody ? [["Body", operation.requestBody] as [string, Content]] : []),
    ...Object.entries(operation.responses).map(([status, reply]): [string, Content] => [`Reply ${status}`, reply]),
  ];
  return (
    <div class="stack">
      {query.length > 0 && (
        <>
          <b>Query</b>
          <Fields of={asSchema} all={all} sent />
        </>
      )}
      {parts.map(([heading, part]) => {
        const [type, { schema } = { schema: undefined }] = Object.entries(part?.content ?? {})[0] ?? ["no content"];
        return (
          <div key={heading}>
            <b>{heading}</b>{" "}
            <small>
              {type}
              {schema?.type === "array" && ", a list"}
            </small>
            {schema && <Fields of={schema} all={all} sent={heading === "Body"} />}
          </div>
        );
      })}
    </div>
  );
}

function Route({ name, operation, all }: { name: string; operation: Operation; all: OpenApi }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="route" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{name}</code> <small>{withCode(operation.description)}</small>
      </summary>
      {open && <Details operation={operation} all={all} />}
    </details>
  );
}

export function Reference(): VNode {
  const found = useQuery({
    queryKey: ["schema"],
    queryFn: async () => (await call(api.GET("/api/schema/"))) as unknown as OpenApi,
  });
  const [words, setWords] = useState("");
  return (
    <Shell title="API reference">
      <header class="heading">
        <div>
          <h1>API reference</h1>
          <p class="muted">
            Send <a href={at("account")}>a token</a> as <code>Authorization: Token …</code>. A refusal has a{" "}
            <code>detail</code> that says why. This is drawn from the{" "}
            <Download path="api/schema/" name="scansion-openapi.json">
              OpenAPI schema
            </Download>
            .
          </p>
        </div>
      </header>
      <input
        class="search"
        type="search"
        aria-label="Find a route"
        placeholder="Find a route"
        onInput={(event) => setWords(event.currentTarget.value.toLowerCase())}
      />
      <Loaded from={found}>
        {(all) => {
          const routes = Object.entries(all.paths)
            .flatMap(([path, methods]) =>
              Object.entries(methods).map(([method, operation]) => ({
                name: `${method.toUpperCase()} ${path}`,
                operation,
              })),
            )
            .filter(({ name, operation }) =>
              words.split(" ").every((word) => `${name} ${operation.description ?? ""}`.toLowerCase().includes(word)),
            );
          return routes.length ? (
            <div>
              {routes.map((route) => (
                <Route key={route.name} {...route} all={all} />
              ))}
            </div>
          ) : (
            <Empty title="No route matches" />
          );
        }}
      </Loaded>
    </Shell>
  );
}
