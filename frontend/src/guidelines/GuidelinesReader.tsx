import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Guidelines, Rule } from "../api/types";
import { Prose } from "../ui/Prose";
import { RuleLine, RulesBySubject } from "./Rules";
import { describes, findRules, findSections, highlightMatches } from "./searching";
import { type Scheme, type Subject, subjectsOf } from "./subjects";

interface Props {
  guidelines: Guidelines;
  scheme: Scheme;
  /** The version that the changes are counted from. */
  since: number;
}

function changeName(before: VNode | false, after: VNode | false): string {
  if (!before) return "New";
  return after ? "Changed" : "Dropped";
}

function Change({ before, after }: { before: VNode | false; after: VNode | false }): VNode {
  return (
    <div class="change">
      <b>{changeName(before, after)}</b>
      {before && <del>{before}</del>}
      {after && <ins>{after}</ins>}
    </div>
  );
}

function Changes({ guidelines, scheme, since }: Props): VNode | null {
  const { rule_changes, text_changes, history, version } = guidelines;
  if (!rule_changes.length && !text_changes.length) return null;
  const line = (rule: Rule | null, other: Rule | null): VNode | false =>
    rule !== null && (
      <ul class="rules">
        <RuleLine
          rule={{ ...rule, examples_html: rule.examples_html.filter((html) => !other?.examples_html.includes(html)) }}
          scheme={scheme}
        />
      </ul>
    );
  const text = (html: string): VNode | false => html !== "" && <Prose html={html} />;
  return (
    <section class="changes stack">
      <h3>What changed since version {since}</h3>
      {history
        .filter((each) => each.note && since < each.version && each.version <= version)
        .map((each) => (
          <q key={each.version}>{each.note}</q>
        ))}
      {rule_changes.map(({ before, after }, index) => (
        <Change key={`rule ${index}`} before={line(before, after)} after={line(after, before)} />
      ))}
      {text_changes.map(({ before_html, after_html }, index) => (
        <Change key={index} before={text(before_html)} after={text(after_html)} />
      ))}
    </section>
  );
}

export function GuidelinesReader({ focused, ...props }: Props & { focused?: boolean }): VNode {
  const { guidelines, scheme } = props;
  const [query, setQuery] = useState("");
  const box = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (focused) box.current!.focus();
  }, [focused]);
  useLayoutEffect(() => highlightMatches(body.current!, query));
  const html = findSections(guidelines.html, query);
  const rules = findRules(guidelines.rules, scheme, query);
  const subjects = subjectsOf(scheme);
  const isDescribed = (subject: Subject): boolean => describes(subject, query);
  const foundNothing = !html && !rules.length && !subjects.some(isDescribed);
  return (
    <>
      <input
        ref={box}
        aria-label="Search the guidelines"
        placeholder="Search for words, a label or a rule’s number"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div ref={body} class="guidelines">
        {!query && <Changes {...props} />}
        {html && <Prose html={html} />}
        <RulesBySubject rules={rules} subjects={subjects} showsAnyway={isDescribed} />
        {query && foundNothing && <p class="muted">Nothing in the guidelines has those words.</p>}
      </div>
    </>
  );
}
