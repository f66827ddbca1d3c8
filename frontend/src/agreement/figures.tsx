import type { VNode } from "preact";
import type { Estimate } from "../api/types";
import { decimal, measured, percent } from "../format";

export function interval({ low, high, value }: Estimate): string {
  if (value === null) return "";
  return low === null ? "no interval" : `${decimal(low)} to ${decimal(high)}`;
}

/** A figure with its interval and band beneath; or, if it is undefined, the reason. */
export function Estimated({ of, brief }: { of: Estimate | null | undefined; brief?: boolean }): VNode | null {
  if (!of) return null;
  const more = of.undefined || [interval(of), of.band].filter(Boolean).join(" · ");
  return (
    <span class="estimate" title={brief ? more : of.no_interval || undefined} data-undefined={of.value === null}>
      {brief ? measured(of.value) : decimal(of.value, 3)}
      {!brief && <small>{more}</small>}
    </span>
  );
}

/** On a scale from 0 to 1, so that rows can be compared at a glance. */
export function IntervalBar({ of: { value, low, high } }: { of: Estimate }): VNode | null {
  if (value === null) return null;
  const place = (figure: number | null): string => percent(Math.max(0, figure ?? value));
  return (
    <span
      class="interval"
      aria-hidden="true"
      style={{ "--low": place(low), "--value": place(value), "--high": place(high) }}
    />
  );
}
