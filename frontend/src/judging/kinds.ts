import type { Candidate, Project } from "../api/types";

/** Its items are candidates for queries, not bare pages. */
export const isJudging = ({ kind }: Project): boolean => kind === "relevance" || kind === "preference";

/** What its people are handed, one at a time. */
export const itemNoun = ({ kind }: Project): string =>
  ({ page: "page", span: "page", relevance: "result", preference: "pair" })[kind];

/** What a release keeps whole in one split. */
export const groupNoun = (project: Project): string => (isJudging(project) ? "query" : "book");

/** Its query and its poems' titles, or first lines. */
export const candidateName = ({ query, passages }: Candidate): string =>
  `${query}: ${passages.map(({ title, text }) => `“${title || text.trim().split("\n")[0]}”`).join(" against ")}`;
