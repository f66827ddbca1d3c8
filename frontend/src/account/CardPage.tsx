import type { ComponentChildren, VNode } from "preact";
import { useTitle, Wordmark } from "../ui/Shell";

/** The frame of the screens that need no sign-in: one card in the middle of the page. */
export function CardPage({ title, children }: { title: string; children: ComponentChildren }): VNode {
  useTitle(title);
  return (
    <main class="card-page">
      <Wordmark />
      <h1>{title}</h1>
      {children}
    </main>
  );
}
