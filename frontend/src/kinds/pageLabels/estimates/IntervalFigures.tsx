import type { ComponentChildren, VNode } from "preact";
import type { Interval } from "../../../api/types";
import { Figure } from "../../../ui/Figure";
import { range, share } from "./wording";

interface Props {
  target: string;
  of: Record<"prevalence" | "precision" | "recall", Interval | null>;
  children?: ComponentChildren;
}

export function IntervalFigures({ target, of, children }: Props): VNode {
  const named: [string, Interval | null][] = [
    [`Pages with ${target}`, of.prevalence],
    ["Precision", of.precision],
    ["Recall", of.recall],
  ];
  return (
    <dl class="figures">
      {named.map(([name, found]) => (
        <Figure
          key={name}
          name={name}
          value={found ? share(found.value) : "–"}
          note={found ? range(found) : "not known yet"}
        />
      ))}
      {children}
    </dl>
  );
}
