import type { Schemas, Suggestion } from "../api/types";

/** What a source is called if it is not one of the project's suggesters. */
export const BUILT_IN_NAMES: Record<Suggestion["source"], string> = {
  model: "The project’s model",
  names: "Known names",
  ready: "A ready-made tagger",
  suggester: "Another source",
};

export function sourceName(
  { source, suggester }: Pick<Suggestion, "source" | "suggester">,
  suggesters: Schemas["SuggesterName"][],
): string {
  return suggesters.find(({ id }) => id === suggester)?.name ?? BUILT_IN_NAMES[source];
}
