import type { Project } from "../api/types";

/** The coarser of the two readings of a project's labels. */
export const coarsely = ({ kind, target }: Project): string =>
  kind === "relevance" ? "relevant grades merged" : `${target} or not`;
