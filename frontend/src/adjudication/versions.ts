import type { Case, Label } from "../api/types";

export interface Version {
  /** Empty beyond the ninth. */
  key: string;
  name: string;
  label: number | null;
}

/** Each person's, and then the gold that stands. In the order of a dispute's options. */
export function versionsOf({ versions, gold }: Case): Version[] {
  const rows = [...versions, ...(gold ? [{ ...gold, annotator: "Earlier gold" }] : [])];
  return rows.map(({ annotator, label }, index) => ({
    key: index < 9 ? String(index + 1) : "",
    name: annotator,
    label,
  }));
}

/** The labels that can be given. Digits take versions here, so a label whose key is one does without. */
export const labelsToGive = (labels: Label[]): Label[] =>
  labels.filter((label) => !label.archived).map((label) => (/\d/.test(label.key) ? { ...label, key: "" } : label));
