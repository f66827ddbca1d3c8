import type { Schemas } from "../../../api/types";

export type Measure = "mentions" | "poems" | "printings" | "books";
export type Sources = "all" | "gold-and-people" | "gold" | "people" | "model";

export const SOURCE_NAMES = { gold: "gold", people: "people’s answers", model: "a model" };

export const SOURCE_CHOICES: Record<Sources, string> = {
  all: "Every source",
  "gold-and-people": "Gold and people’s answers",
  gold: "Gold only",
  people: "People’s answers only",
  model: "The model only",
};

export const MEASURE_NAMES: Record<Measure, string> = {
  mentions: "Mentions",
  poems: "Poems",
  printings: "Printings",
  books: "Books",
};

export const MEASURE_CHOICES: Record<Measure, string> = {
  mentions: "Count mentions",
  poems: "Count poems",
  printings: "Count printings",
  books: "Count books",
};

export const decadeName = (decade: string): string => (decade === "undated" ? "Undated" : `${decade}s`);

/** Such as “gold, people”. */
export function sourcesOf({ from_gold, from_people, from_model }: Schemas["IndexedName"]): string {
  const counts = { gold: from_gold, people: from_people, model: from_model };
  return Object.entries(counts)
    .filter(([, mentions]) => mentions)
    .map(([source]) => source)
    .join(", ");
}

export function groupedBy({ linked, mentions }: Schemas["IndexedName"]): string {
  if (!linked) return "grouped by machine";
  return linked === mentions ? "linked by people" : "partly grouped by machine";
}
