import type { VNode } from "preact";
import type { SearchState } from "../api/types";
import { Field } from "../ui/forms";
import type { Method } from "./searchParams";

export const FEEDBACK = { documents: [3, 10, 30], terms: [10, 50, 100] } as const;

const HEADINGS = { documents: "Feedback documents", terms: "Added terms" };
const DEFAULTS = { documents: 10, terms: 50 };

export function SourceField({
  state,
  value,
  none,
}: {
  state: SearchState;
  value?: number | null;
  none: string;
}): VNode | null {
  if (!state.sources.length) return null;
  return (
    <Field label="Expand from">
      <select name="source" defaultValue={value ?? ""}>
        <option value="">{none}</option>
        {state.sources.map(({ id, name }) => (
          <option key={id} value={id} selected={id === value}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** The choice of a ranker, and the options that the chosen one uses. */
export function MethodFields({ state, method }: { state: SearchState; method: Method }): VNode {
  const defaultRanker = state.rankers.find(({ name }) => name === state.default_ranker);
  const chosen = state.rankers.find(({ name }) => name === (method.ranker || state.default_ranker));
  return (
    <>
      <Field label="Ranker">
        <select name="ranker" value={method.ranker ?? ""}>
          <option value="">Default ({defaultRanker?.title ?? "…"})</option>
          {state.rankers.map(({ name, title, lack }) => (
            <option key={name} value={name} disabled={Boolean(lack)}>
              {title}
              {lack && " (not set up)"}
            </option>
          ))}
        </select>
      </Field>
      {(["documents", "terms"] as const).map(
        (option) =>
          chosen?.options.includes(option) && (
            <Field key={option} label={HEADINGS[option]}>
              <select name={option} value={method[option] ?? DEFAULTS[option]}>
                {FEEDBACK[option].map((value) => (
                  <option key={value}>{value}</option>
                ))}
              </select>
            </Field>
          ),
      )}
      {chosen?.options.includes("source") && <SourceField state={state} value={method.source} none="This collection" />}
    </>
  );
}
