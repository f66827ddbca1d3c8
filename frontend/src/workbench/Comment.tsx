import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { draftIn } from "./draft";
import { HeldTasks } from "./heldTasks";

export interface CommentBox {
  text: string;
  open: boolean;
  write: (text: string) => void;
  begin: () => void;
  focusRequests: number;
}

/** The comment on the page on screen. It is part of the page's draft, and goes out with the answer. */
export function useComment(tasks: HeldTasks): CommentBox {
  const task = tasks.current.value;
  const [editing, setEditing] = useState<{ move: number; focusRequests: number }>();
  const own = editing?.move === tasks.moves.value ? editing : undefined;
  const focusRequests = own?.focusRequests ?? 0;
  const draft = task && draftIn(tasks.upToDate(task));
  const text = draft?.comment ?? "";
  return {
    text,
    open: text !== "" || own !== undefined,
    focusRequests,
    begin: () => setEditing({ move: tasks.moves.value, focusRequests: focusRequests + 1 }),
    write: (comment) => {
      if (task && draft) tasks.edit(task, draft, { ...draft, comment });
      setEditing({ move: tasks.moves.value, focusRequests });
    },
  };
}

export function Comment({ draft, hint, onEnter }: { draft: CommentBox; hint: string; onEnter: () => void }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (draft.focusRequests) box.current?.focus();
  }, [draft.focusRequests]);
  return (
    <div class="field comment">
      <textarea
        ref={box}
        aria-label="Comment"
        placeholder="Comment"
        rows={3}
        maxLength={2000}
        dir="auto"
        value={draft.text}
        onInput={(event) => draft.write(event.currentTarget.value)}
        onKeyDown={(event) => {
          const entered = event.key === "Enter" && !event.shiftKey;
          if (event.isComposing || !(entered || event.key === "Escape")) return;
          event.preventDefault();
          event.currentTarget.blur();
          if (entered) onEnter();
        }}
      />
      <small>{hint}</small>
    </div>
  );
}
