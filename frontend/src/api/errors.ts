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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
