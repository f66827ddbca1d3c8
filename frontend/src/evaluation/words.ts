export type Measure = "exact" | "token" | "overlap" | "nested";
export type Figure = "f1" | "precision" | "recall";

export const MEASURES: [Measure, string][] = [
  ["exact", "Exact spans"],
  ["overlap", "Overlapping"],
  ["token", "Tokens"],
  ["nested", "Nested only"],
];

export const FIGURES: [Figure, string][] = [
  ["f1", "F1"],
  ["precision", "Precision"],
  ["recall", "Recall"],
];

export const oneOf = <T extends string>(options: [T, string][], asked: string | undefined): T =>
  (options.find(([value]) => value === asked) ?? options[0]!)[0];

/** In hundredths, as papers give scores. */
export const points = (score: number | null): string =>
  score === null ? "–" : (100 * score).toFixed(1).replace("-", "−");

export const interval = ({ low, high }: { low: number | null; high: number | null }): string =>
  low === null ? "" : `${points(low)} to ${points(high)}`;

export const inEvaluation = (evaluation_id: number): { params: { path: { evaluation_id: number } } } => ({
  params: { path: { evaluation_id } },
});
