import { type QueryKey, queryOptions } from "@tanstack/preact-query";
import type { ClientPathsWithMethod, MethodResponse } from "openapi-fetch";
import { api, call, inProject } from "./client";
import { refreshQueries } from "./queryClient";
import type { paths } from "./schema";

type Route = ClientPathsWithMethod<typeof api, "get">;
type Params<R extends Route> = paths[R]["get"]["parameters"];
type Reply<R extends Route> = MethodResponse<typeof api, "get", R>;

interface Options<R extends Route> {
  params?: Params<R>;
  /** The pause between polls, which may depend on the last reply. With 0, there is no polling. */
  pollMs?: number | ((reply: Reply<R>) => number);
  /** Something besides the parameters that changes the reply. The query loads again when it changes. */
  dependsOn?: unknown;
}

type Arguments<R extends Route> =
  Params<R> extends { path: object } ? [Options<R> & { params: Params<R> }] : [Options<R>?];

/** A poll pauses for at least this many times as long as it took, so that a slow report cannot fill the server. */
const PAUSE_FACTOR = 5;

const replyTimes = new WeakMap<QueryKey, number>();

/** The options for `useQuery` that GET a route. The key is the route and its parameters, so keys cannot collide. */
export function apiQuery<R extends Route>(route: R, ...[options]: Arguments<R>) {
  const { params, pollMs = 0, dependsOn }: Options<R> = options ?? {};
  return queryOptions<Reply<R>>({
    queryKey: [route, params, dependsOn],
    async queryFn({ queryKey }) {
      const began = performance.now();
      try {
        // openapi-fetch cannot check a route that is a type parameter. Callers are checked by `Arguments`.
        return await call<Reply<R>>(api.GET(route as never, { params } as never));
      } finally {
        replyTimes.set(queryKey, performance.now() - began);
      }
    },
    refetchInterval({ queryKey, state: { data } }) {
      const pauseMs = typeof pollMs === "number" ? pollMs : data !== undefined && pollMs(data);
      if (!pauseMs) return false;
      return Math.max(pauseMs, PAUSE_FACTOR * (replyTimes.get(queryKey) ?? 0));
    },
  });
}

const PROJECT = "/api/projects/{project_id}/";

export const projectQuery = (id: number, pollMs?: number) => apiQuery(PROJECT, { ...inProject(id), pollMs });

/** Loads the project again, with its labels, and nothing else that is on screen. */
export const refreshProject = (): void => refreshQueries({ queryKey: [PROJECT] });

export const projectsQuery = apiQuery("/api/projects/");

export const collectionsQuery = apiQuery("/api/collections/");

export const pageQuery = (book_id: number, index: number) =>
  apiQuery("/api/books/{book_id}/pages/{index}/", { params: { path: { book_id, index } } });
