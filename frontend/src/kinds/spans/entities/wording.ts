import type { Label, LikelySpanError } from "../../../api/types";
import { labelName } from "../../../format";

export const RECIPES: Record<string, string> = {
  default: "Default",
  fast: "Fast",
  large: "Large",
  thesis: "Foley’s LSTM",
  none: "None",
};

export const recipeName = (recipe: string): string => RECIPES[recipe] ?? recipe;

export function describeLikelyError({ given, proposed, witness }: LikelySpanError, labels: Label[]): string {
  const was = given && labelName(given.label, labels);
  const would = proposed && labelName(proposed.label, labels);
  if (witness === "names") {
    if (!would) return `Labelled ${was} here, but not elsewhere.`;
    return `${was ? `Labelled ${was}` : `Not ${would}`} here, but ${would} elsewhere.`;
  }
  if (!was) return `Not labelled; a model says ${would}.`;
  if (!would) return `Labelled ${was}; a model sees nothing there.`;
  return `Labelled ${was}; a model says ${was === would ? `“${proposed.text.words}”` : would}.`;
}
