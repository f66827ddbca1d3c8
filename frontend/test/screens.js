/** Renders real screens in a simulated DOM, against an API in memory. */
import { QueryClientProvider } from "@tanstack/preact-query";
import { fireEvent, render } from "@testing-library/preact";
import { h } from "preact";
import { LocationProvider } from "preact-iso";
import { vi } from "vitest";
import { SignedInContext } from "../src/account/session";
import { queryClient } from "../src/api/queryClient";
import { StoredEntries } from "../src/workbench/entries";
import { Outbox } from "../src/workbench/outbox";
import { server } from "../src/workbench/server";

const USER = { id: 1, username: "ann", joined: 0 };

/** `routes` maps a pattern of "METHOD path" to a function that takes the request's body and URL, and returns the reply. */
export function serve(routes) {
  vi.stubGlobal("fetch", async (request) => {
    const url = new globalThis.URL(request.url);
    const asked = `${request.method} ${url.pathname}`;
    const route = Object.keys(routes).find((pattern) => new RegExp(`^${pattern}$`).test(asked));
    if (!route) return globalThis.Response.json({ detail: `No route for ${asked}` }, { status: 404 });
    const body = await request.text();
    return globalThis.Response.json(await routes[route](body && JSON.parse(body), url));
  });
}

/** The simulated DOM lays nothing out, so it lacks the features that the text pane measures and highlights with. */
function addMissingBrowserFeatures() {
  vi.stubGlobal("Highlight", class {});
  vi.stubGlobal("CSS", { highlights: new Map() });
  globalThis.document.fonts ??= new globalThis.EventTarget();
}

export function show(Screen, props) {
  addMissingBrowserFeatures();
  const outbox = new Outbox(new StoredEntries("ann", globalThis.localStorage), server);
  const signedIn = h(SignedInContext.Provider, { value: { user: USER, outbox } }, h(Screen, props));
  return render(h(QueryClientProvider, { client: queryClient }, h(LocationProvider, {}, signedIn)));
}

export function press(...keys) {
  for (const key of keys) fireEvent.keyDown(globalThis.document.body, { key });
}
