import { notifyManager, type Query, QueryClient, type QueryFilters } from "@tanstack/preact-query";
import { isOutage } from "./errors";

const FIRST_RETRY_MS = 1000;
const SLOWEST_RETRY_MS = 5000;

// The default is a timer, and a second key press could arrive before the screen knows that it is busy.
notifyManager.setScheduler((callback) => queueMicrotask(callback));

/**
 * The cache holds only what is on screen (`gcTime: 0`). So a form never starts from an old copy, and nothing outlasts
 * a sign-out. Requests are sent even if the browser thinks that it is offline, since the server may be on this machine.
 */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      gcTime: 0,
      networkMode: "always",
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      retry: (_failures, error) => isOutage(error),
      retryDelay: (failures) => Math.min(FIRST_RETRY_MS * 2 ** failures, SLOWEST_RETRY_MS),
    },
    mutations: { gcTime: 0, networkMode: "always" },
  },
});

/**
 * The `meta` of a query that `refresh` must leave alone: its request records that the viewer has seen others' answers,
 * or an editor is built on its data.
 */
export const ONLY_WHEN_ASKED = { onlyWhenAsked: true };

/** Loads these queries again. Requests under way are dropped, since their replies may be from before a change. */
export function refreshQueries(filters: QueryFilters): void {
  const chosen = queryClient.getQueryCache().findAll(filters);
  const predicate = (query: Query): boolean => chosen.includes(query);
  void queryClient.cancelQueries({ predicate }).then(() => queryClient.invalidateQueries({ predicate }));
}

/** Loads again what is on screen. Call it after a change. */
export function refresh(): void {
  refreshQueries({ predicate: (query) => !query.meta?.onlyWhenAsked });
}

/** Loads again what has failed, without waiting for the next automatic retry. */
export function tryAgain(): void {
  refreshQueries({ predicate: (query) => query.state.fetchFailureReason !== null });
}
