import type { ComponentChildren, VNode } from "preact";
import type { State } from "./wording";

interface Props {
  name: string;
  state: State;
  facts: string[];
  /** At the right of its name. */
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

/** A source in the list, whether it is built in or was added. */
export function SourceRow({ name, state, facts, controls, children }: Props): VNode {
  return (
    <li aria-label={name}>
      <div class="stack">
        <div>
          <h3>
            <bdi>{name}</bdi> <span class={`tag ${state.tone}`}>{state.name}</span>
          </h3>
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </div>
        {state.detail && <p class={state.tone === "failed" ? "notice problem" : "source-detail"}>{state.detail}</p>}
        {children}
      </div>
      <div class="source-controls">{controls}</div>
    </li>
  );
}
