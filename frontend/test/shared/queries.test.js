// @vitest-environment happy-dom
import { focusManager, onlineManager, QueryObserver } from "@tanstack/preact-query";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { api } from "../../src/api/client";
import { problemOf } from "../../src/api/errors";
import { apiQuery } from "../../src/api/queries";
import { ONLY_WHEN_ASKED, queryClient, refresh, tryAgain } from "../../src/api/queryClient";

const ROUTE = "/api/projects/{project_id}/progress/";
const progressOf = (id, options) => apiQuery(ROUTE, { params: { path: { project_id: id } }, ...options });

let server;
let screens;

/** Watches a query, as a component on screen does. */
function show(options) {
  const observer = new QueryObserver(queryClient, options);
  const leave = observer.subscribe(() => undefined);
  screens.push(leave);
  return { now: () => observer.getCurrentResult(), leave };
}

const wait = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
const requests = () => api.GET.mock.calls.length;

beforeEach(() => {
  vi.useFakeTimers();
  queryClient.mount();
  screens = [];
  server = { status: 200, labelled: 1, replyMs: 0 };
  vi.spyOn(api, "GET").mockImplementation(async () => {
    const { status, labelled, replyMs } = server;
    if (replyMs) await new Promise((resolve) => setTimeout(resolve, replyMs));
    if (!status) throw new TypeError("Failed to fetch");
    return { data: { labelled }, response: { status, ok: status === 200 } };
  });
});

afterEach(() => {
  screens.forEach((leave) => leave());
  queryClient.unmount();
  queryClient.clear();
  focusManager.setFocused(undefined);
  onlineManager.setOnline(true);
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test("queries share a request only if their route and parameters are the same", async () => {
  show(progressOf(1));
  show(progressOf(1));
  show(progressOf(2));
  await wait();
  expect(requests()).toBe(2);
});

test.each([0, 502, 503, 504])("status %i is reported at once, and retried until the server is back", async (status) => {
  server.status = status;
  const screen = show(progressOf(1));
  await wait();
  expect(problemOf(screen.now())).not.toBe("");
  await wait(60_000);
  server.status = 200;
  await wait(5000);
  expect(screen.now().data).toEqual({ labelled: 1 });
  expect(problemOf(screen.now())).toBe("");
});

test.each([400, 401, 403, 404, 409, 500])("status %i is not retried", async (status) => {
  server.status = status;
  const screen = show(progressOf(1));
  await wait(60_000);
  expect(requests()).toBe(1);
  expect(screen.now().error.status).toBe(status);
});

test("trying again does not wait for the next retry", async () => {
  server.status = 0;
  const screen = show(progressOf(1));
  await wait(20_500);
  server.status = 200;
  tryAgain();
  await wait();
  expect(screen.now().data).toEqual({ labelled: 1 });
});

test("a browser that thinks it is offline still asks the server", async () => {
  onlineManager.setOnline(false);
  const screen = show(progressOf(1));
  await wait();
  expect(screen.now().data).toEqual({ labelled: 1 });
});

test("polling rests while the tab is hidden", async () => {
  show(progressOf(1, { pollMs: 1000 }));
  await wait(2500);
  expect(requests()).toBe(3);
  focusManager.setFocused(false);
  await wait(10_000);
  expect(requests()).toBe(3);
  focusManager.setFocused(true);
  await wait(1000);
  expect(requests()).toBe(4);
});

test("a reply that took two seconds is followed by a pause of ten", async () => {
  server.replyMs = 2000;
  show(progressOf(1, { pollMs: 1000 }));
  await wait(11_900);
  expect(requests()).toBe(1);
  await wait(200);
  expect(requests()).toBe(2);
});

test("polling stops when the reply calls for no more", async () => {
  show(progressOf(1, { pollMs: ({ labelled }) => (labelled < 2 ? 1000 : 0) }));
  await wait();
  server.labelled = 2;
  await wait(10_000);
  expect(requests()).toBe(2);
});

test("nothing is asked again just because the window or the network comes back", async () => {
  show(progressOf(1));
  await wait();
  focusManager.setFocused(false);
  focusManager.setFocused(true);
  onlineManager.setOnline(false);
  onlineManager.setOnline(true);
  await wait(1000);
  expect(requests()).toBe(1);
});

test("a refresh leaves alone what must be asked for", async () => {
  const ordinary = show(progressOf(1));
  const recorded = show({ ...progressOf(2), meta: ONLY_WHEN_ASKED });
  await wait();
  server.labelled = 2;
  refresh();
  await wait();
  expect(ordinary.now().data).toEqual({ labelled: 2 });
  expect(recorded.now().data).toEqual({ labelled: 1 });
});

test("a refresh drops a first reply that began before the change", async () => {
  server.replyMs = 1000;
  const screen = show(progressOf(1));
  await wait(500);
  server.labelled = 2;
  refresh();
  await wait(2000);
  expect(screen.now().data).toEqual({ labelled: 2 });
});

test("a screen that is opened again does not start from its old data", async () => {
  const first = show(progressOf(1));
  await wait();
  first.leave();
  await wait(1);
  expect(show(progressOf(1)).now().data).toBeUndefined();
});
