import type { VNode } from "preact";
import type { Rule } from "../api/types";
import { capital } from "../format";
import { Prose } from "../ui/Prose";
import { type Scheme, type Subject, subjectKey, subjectName } from "./subjects";

/** With `scheme`, it also names what it is about. */
export function RuleText({ rule, scheme }: { rule: Rule; scheme?: Scheme }): VNode {
  const subject = scheme && subjectName(rule, scheme);
  return (
    <span class="rule">
      <b class="rule-number">{rule.number}</b>
      <span>
        <span class={rule.kind === "include" ? "tag done" : "tag failed"}>
          {capital(rule.kind)}
          {subject && ` · ${subject}`}
        </span>{" "}
        <Prose html={rule.html} inline />
      </span>
    </span>
  );
}

export function RuleLine({ rule, scheme }: { rule: Rule; scheme?: Scheme }): VNode {
  return (
    <li>
      <RuleText rule={rule} scheme={scheme} />
      {rule.examples_html.map((html, index) => (
        <p key={index} class="example">
          <Prose html={html} inline />
        </p>
      ))}
    </li>
  );
}

interface ListProps {
  rules: Rule[];
  subjects: Subject[];
  /** Whether to show a subject that has none of the rules. */
  showsAnyway: (subject: Subject) => boolean;
}

export function RulesBySubject({ rules, subjects, showsAnyway }: ListProps): VNode {
  const inOrder = rules.toSorted((a, b) => Number(a.kind === "ignore") - Number(b.kind === "ignore"));
  const groups = subjects
    .map((subject) => ({ ...subject, own: inOrder.filter((rule) => subjectKey(rule) === subject.key) }))
    .filter((group) => group.own.length || showsAnyway(group));
  return (
    <>
      {groups.map(({ key, name, description, values, own }) => (
        <section key={key} class="stack">
          <h3>
            {name} <small>{description}</small>
          </h3>
          {values && <p class="muted">{values}</p>}
          {own.length > 0 && (
            <ul class="rules">
              {own.map((rule) => (
                <RuleLine key={rule.number} rule={rule} />
              ))}
            </ul>
          )}
        </section>
      ))}
    </>
  );
}
