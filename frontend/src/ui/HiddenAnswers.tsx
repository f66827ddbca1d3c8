import type { VNode } from "preact";
import { plural } from "../format";

/** Stands for colleagues' answers that are kept from someone who may still answer those pages. */
export function HiddenAnswers(props: { count: number; noun?: string; onShow: () => void }): VNode | null {
  const { count, noun = "page" } = props;
  if (!count) return null;
  const [verb, pages] = count === 1 ? ["is", "that page"] : ["are", "those pages"];
  const what =
    noun === "page" ? `Others’ answers to ${plural(count, noun)} are hidden` : `${plural(count, noun)} ${verb} hidden`;
  return (
    <p class="notice warning hidden-answers" role="status">
      <span>
        {what}, because you may still label {pages} yourself. If you look, what you answer there afterwards is left out
        of agreement.
      </span>
      <button type="button" onClick={props.onShow}>
        Show {count === 1 && noun !== "page" ? "it" : "them"}
      </button>
    </p>
  );
}
