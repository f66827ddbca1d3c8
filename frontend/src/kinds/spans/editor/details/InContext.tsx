import type { VNode } from "preact";
import type { Excerpt } from "../../../../api/types";
import { Quoted } from "../../../../ui/Quoted";
import { type Extent, indexAt, type PageText } from "../pageText";
import { shortened } from "./wording";

const TOKENS_AROUND = 9;

export function excerptOf(pageText: PageText, { start, end }: Extent): Excerpt {
  const { tokens, text } = pageText;
  const from = tokens[indexAt(tokens, start) - TOKENS_AROUND]?.start ?? 0;
  const to = tokens[indexAt(tokens, end) + TOKENS_AROUND]?.end ?? text.length;
  return { before: text.slice(from, start), words: shortened(text.slice(start, end), 120), after: text.slice(end, to) };
}

/** A dialog covers the page, so it quotes the span that it is about. */
export function InContext({ pageText, extent }: { pageText: PageText; extent: Extent }): VNode {
  return (
    <p class="in-context">
      <Quoted text={excerptOf(pageText, extent)} />
    </p>
  );
}
