import createClient from "openapi-fetch";
import { ROOT } from "../paths";
import { ApiError, type Refusal } from "./errors";
import type { paths } from "./schema";

const PATIENCE_MS = 60_000;
const BELIEVED_USER = "X-Scansion-User";

/** Dispatched on the window when the server no longer knows who we are, or knows us as someone else. */
export const SIGNED_OUT = "scansion:signed-out";

let believedUser: number | undefined;

/** From now on the server refuses this tab's requests if another tab has signed in as someone else. */
export function actAs(user: number): void {
  believedUser = user;
}

const csrfToken = (): string => /(?:^|; )scansion_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";

/** For every request to the API. */
export function requestHeaders(): Record<string, string> {
  const headers = { "X-CSRFToken": csrfToken() };
  return believedUser === undefined ? headers : { ...headers, [BELIEVED_USER]: String(believedUser) };
}

export const api = createClient<paths>({
  baseUrl: ROOT.slice(0, -1),
  fetch: (request) => {
    for (const [name, value] of Object.entries(requestHeaders())) request.headers.set(name, value);
    // Asking who is signed in, and signing in, must work whoever it is.
    if (request.url.endsWith("/api/session/") && request.method !== "DELETE") request.headers.delete(BELIEVED_USER);
    return fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) });
  },
});

/** The reply's data, or an ApiError. */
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
