import createClient from "openapi-fetch";
import { ROOT } from "../paths";
import { ApiError, type Refusal } from "./errors";
import type { paths } from "./schema";

const TIMEOUT_MS = 60_000;
const EXPECTED_USER_HEADER = "X-Scansion-User";

/** Dispatched on the window when the server no longer knows who we are, or knows us as someone else. */
export const SIGNED_OUT = "scansion:signed-out";

let expectedUser: number | undefined;

/** Ties this tab to a user: the server will refuse its requests if another tab has signed in as someone else. */
export function actAs(user: number): void {
  expectedUser = user;
}

const csrfToken = (): string => /(?:^|; )scansion_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";

/** The headers that every request to the API needs. */
export function requestHeaders(): Record<string, string> {
  const headers = { "X-CSRFToken": csrfToken() };
  return expectedUser === undefined ? headers : { ...headers, [EXPECTED_USER_HEADER]: String(expectedUser) };
}

export const api = createClient<paths>({
  baseUrl: ROOT.slice(0, -1),
  fetch: (request) => {
    for (const [name, value] of Object.entries(requestHeaders())) request.headers.set(name, value);
    // Asking who is signed in, and signing in, must work whoever it is.
    if (request.url.endsWith("/api/session/") && request.method !== "DELETE")
      request.headers.delete(EXPECTED_USER_HEADER);
    return fetch(request, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  },
});

/** Returns the reply's data, or throws an ApiError. */
export async function call<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0);
  });
  if (response.status === 401) dispatchEvent(new Event(SIGNED_OUT));
  if (!response.ok) throw new ApiError(response.status, error as Refusal | undefined);
  return data as T;
}

export const inProject = (project_id: number): { params: { path: { project_id: number } } } => ({
  params: { path: { project_id } },
});
