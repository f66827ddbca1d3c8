import type { VNode } from "preact";

/** Markdown as the server has rendered it. The server escapes any HTML that the author typed. */
export function Prose({ html, inline }: { html: string; inline?: boolean }): VNode {
  const Tag = inline ? "span" : "div";
  return <Tag class={inline ? undefined : "prose"} dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
