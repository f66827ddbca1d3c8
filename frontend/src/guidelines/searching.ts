import type { Rule } from "../api/types";
import { type Scheme, type Subject, subjectName } from "./subjects";

/** The text without case or accents. A letter whose length would change is kept, so that offsets stay valid. */
function folded(text: string): string {
  return text.replace(/\p{L}/gu, (letter) => {
    const plain = letter
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase();
    return plain.length === letter.length ? plain : letter;
  });
}

const termsOf = (query: string): string[] => folded(query).split(/\s+/).filter(Boolean);

function matches(text: string, query: string): boolean {
  const plain = folded(text);
  return termsOf(query).every((term) => plain.includes(term));
}

/** Finds rules by their words, subject or kind. A number, or “rule 3”, puts that rule first. */
export function findRules(rules: Rule[], scheme: Scheme, query: string): Rule[] {
  const numbered = rules.filter((rule) => String(rule.number) === query.trim().replace(/^(rule|#)\s*/i, ""));
  const wordsOf = (rule: Rule): string => [rule.kind, subjectName(rule, scheme), rule.text, ...rule.examples].join(" ");
  return [...new Set([...numbered, ...rules.filter((rule) => matches(wordsOf(rule), query))])];
}

/** Whether an attribute or a relation label is described in the guidelines, and has those words. */
export const describes = ({ alwaysShown, name, description, values }: Subject, query: string): boolean =>
  Boolean(alwaysShown) && matches([name, description, values].join(" "), query);

/** The parts of a text that hold the query, each from one heading to the next. */
export function findSections(html: string, query: string): string {
  const textOf = (section: string): string => new DOMParser().parseFromString(section, "text/html").body.textContent;
  return html
    .split(/(?=<h[1-6]>)/)
    .filter((section) => matches(textOf(section), query))
    .join("");
}

export function highlightMatches(within: Element, query: string): void {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const found = new Highlight();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = folded(node.textContent!);
    for (const term of termsOf(query)) {
      for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + 1)) {
        found.add(
          new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + term.length }),
        );
      }
    }
  }
  CSS.highlights.set("found", found);
}
