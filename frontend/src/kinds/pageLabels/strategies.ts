import { capital } from "../../format";

export const STRATEGIES: Record<string, { name: string; about: string }> = {
  random: { name: "Random", about: "Any page, with equal chance" },
  metadata: { name: "Book metadata", about: "Books with a term in their title, creator or subject" },
  text: { name: "Page text", about: "Pages that contain a term" },
  expansion: { name: "Expansion", about: "Pages worded like the ones found so far" },
  uncertain: { name: "Model unsure", about: "Pages that the model scores nearest one half" },
  certain: { name: "Model sure", about: "Pages that the model scores highest" },
};

const OTHER_SOURCES: Record<string, string> = {
  filter: "A batch’s filter",
  list: "A batch’s list",
  "held-out": "Held-out books",
  disagreement: "Sources disagree",
};

export const strategyName = (key: string): string => STRATEGIES[key]?.name ?? OTHER_SOURCES[key] ?? capital(key);
