import type { Annotation } from "./types";

export interface Refusal {
  detail?: string;
  saved?: Annotation;
}

/** Status 0 means that the server was not reached. */
export class ApiError extends Error {
  readonly status: number;
  readonly saved: Annotation | undefined;

  constructor(status: number, refusal?: Refusal) {
    super(refusal?.detail ?? (status ? `The server answered with error ${status}.` : "The server cannot be reached."));
    this.status = status;
    this.saved = refusal?.saved;
  }
}

/** The server was not reached, or is not ready. Asking again later may well work. */
export const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && [0, 502, 503, 504].includes(error.status);

/** Asking again would give the same error. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof ApiError && [400, 403, 404].includes(error.status);

/** Empty if there is no error. */
export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === "string" ? error : "";
}

/** What a query has to say while it fails. During an outage it keeps retrying, so it has no `error` yet. */
export const problemOf = (query: { error: Error | null; failureReason: Error | null }): string =>
  messageOf(query.failureReason ?? query.error);
