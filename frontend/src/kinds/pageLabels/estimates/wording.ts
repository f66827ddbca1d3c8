import type { Audit, Interval } from "../../../api/types";
import { count } from "../../../format";

/** With a decimal where whole points would hide much. */
export function share(value: number): string {
  const coarse = value >= 0.1 && value <= 0.99;
  return `${(100 * value).toFixed(coarse || value === 0 || value === 1 ? 0 : 1)}%`;
}

export const range = ({ low, high }: Interval): string => `${share(low)} to ${share(high)}`;

/** A lower bound is never rounded up. */
export const atLeast = (value: number): string => `${Math.floor(100 * value + 1e-9)}%`;

export const pagesIn = ({ low, high }: Interval, pages: number): string =>
  `${count(Math.floor(low * pages))} to ${count(Math.ceil(high * pages))}`;

export const modelName = (number: number): string => (number ? `model ${number}` : "the starter model");

export function goalName({ aim, figure }: Pick<Audit, "aim" | "figure">): string {
  const points = Number((100 * (figure ?? 0)).toPrecision(3));
  return aim === "share"
    ? `the share to ±${points} point${points === 1 ? "" : "s"}`
    : `finds at least ${points}% complete`;
}
