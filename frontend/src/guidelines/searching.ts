import type { Label, Rule } from "../api/types";

const termsOf = (query: string): string[] => query.toLowerCase().split(/\s+/).filter(Boolean);

export const holds = (text: string, query: string): boolean =>
  termsOf(query).every((term) => text.toLowerCase().includes(term));

/** By its words, its label or its kind. A number, or “rule 3”, finds that rule first. */
export function findRules(rules: Rule[], labels: Label[], query: string): Rule[] {
  const numbered = rules.filter((rule) => String(rule.number) === query.trim().replace(/^(rule|#)\s*/i, ""));
  const wordsOf = (rule: Rule): string =>
    [rule.kind, labels.find(({ id }) => id === rule.label)?.name, rule.text, ...rule.examples].join(" ");
  return [...new Set([...numbered, ...rules.filter((rule) => holds(wordsOf(rule), query))])];
}

/** The parts of a text that hold the query, each from one heading to the next. */
export function findSections(html: string, query: string): string {
  const textOf = (section: string): string => new DOMParser().parseFromString(section, "text/html").body.textContent;
  return html
    .split(/(?=<h[1-6]>)/)
    .filter((section) => holds(textOf(section), query))
    .join("");
}

export function lightUp(within: Element, query: string): void {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const found = new Highlight();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = node.textContent!.toLowerCase();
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
