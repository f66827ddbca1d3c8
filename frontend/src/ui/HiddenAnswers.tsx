import type { VNode } from "preact";
import { plural } from "../format";

/** Says that colleagues' answers are hidden from someone who may still label those pages, and offers to show them. */
export function HiddenAnswers(props: { count: number; noun?: string; onShow: () => void }): VNode | null {
  const { count, noun = "page" } = props;
  if (!count) return null;
  const verb = count === 1 ? "is" : "are";
  const pages = count === 1 ? "that page" : "those pages";
  const what =
    noun === "page" ? `Others’ answers to ${plural(count, noun)} are hidden` : `${plural(count, noun)} ${verb} hidden`;
  return (
    <p class="notice warning hidden-answers" role="status">
      <span>
        {what}, because you may still label {pages} yourself. If you look, your later answers there are left out of
        agreement.
      </span>
      <button type="button" onClick={props.onShow}>
        Show {count === 1 && noun !== "page" ? "it" : "them"}
      </button>
    </p>
  );
}
