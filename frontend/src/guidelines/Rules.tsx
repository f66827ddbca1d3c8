import type { VNode } from "preact";
import type { Label, Rule } from "../api/types";
import { capital, labelName } from "../format";
import { Prose } from "../ui/Prose";

/** With `labels`, it also names its label. */
export function RuleText({ rule, labels }: { rule: Rule; labels?: Label[] }): VNode {
  return (
    <span class="rule">
      <b class="rule-number">{rule.number}</b>
      <span>
        <span class={rule.kind === "include" ? "tag done" : "tag failed"}>
          {capital(rule.kind)}
          {labels && rule.label && ` · ${labelName(rule.label, labels)}`}
        </span>{" "}
        <Prose html={rule.html} inline />
      </span>
    </span>
  );
}

export function RuleLine({ rule, labels }: { rule: Rule; labels?: Label[] }): VNode {
  return (
    <li>
      <RuleText rule={rule} labels={labels} />
      {rule.examples_html.map((html, index) => (
        <p key={index} class="example">
          <Prose html={html} inline />
        </p>
      ))}
    </li>
  );
}

export function RulesByLabel({ rules, labels }: { rules: Rule[]; labels: Label[] }): VNode {
  const inOrder = rules.toSorted((a, b) => Number(a.kind === "ignore") - Number(b.kind === "ignore"));
  const groups = [{ id: null, name: "All labels", description: "" }, ...labels]
    .map((label) => ({ ...label, own: inOrder.filter((rule) => rule.label === label.id) }))
    .filter(({ own }) => own.length);
  return (
    <>
      {groups.map(({ id, name, description, own }) => (
        <section key={id} class="stack">
          <h3>
            {name} <small>{description}</small>
          </h3>
          <ul class="rules">
            {own.map((rule) => (
              <RuleLine key={rule.number} rule={rule} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
