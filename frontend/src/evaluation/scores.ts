export type Measure = "exact" | "token" | "overlap" | "nested";
export type Figure = "f1" | "precision" | "recall" | "auc";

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

export const FIGURES_WITH_AUC: [Figure, string][] = [...FIGURES, ["auc", "Token AUC"]];

/** The option that the address names, or else the first. */
export const oneOf = <T extends string>(options: [T, string][], wanted: string | undefined): T =>
  (options.find(([value]) => value === wanted) ?? options[0]!)[0];

/** A score from 0 to 100, as papers print it. */
export const asPoints = (score: number | null): string =>
  score === null ? "–" : (100 * score).toFixed(1).replace("-", "−");

export const interval = ({ low, high }: { low: number | null; high: number | null }): string =>
  low === null ? "" : `${asPoints(low)} to ${asPoints(high)}`;

export const inEvaluation = (evaluation_id: number): { params: { path: { evaluation_id: number } } } => ({
  params: { path: { evaluation_id } },
});
