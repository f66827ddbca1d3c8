import type { ComponentChildren, VNode } from "preact";

export const fieldOf = (line: number): HTMLTextAreaElement | null =>
  document.querySelector(`textarea[data-line="${line}"]`);

/** Puts the cursor at the end of a line, or selects part of it, and brings it into view with its picture. */
export function focusLine(line: number, start?: number, end = start): void {
  const field = fieldOf(line);
  if (!field) return;
  field.focus({ preventScroll: true });
  field.setSelectionRange(start ?? field.value.length, end ?? field.value.length);
  field.closest(".line-row")?.scrollIntoView({ block: "nearest" });
}

/** The nearest line on screen after this one, or before it. */
export function neighbourOf(line: number, by: 1 | -1): number | undefined {
  const lines = [...document.querySelectorAll<HTMLElement>("textarea[data-line]")].map(({ dataset }) =>
    Number(dataset.line),
  );
  return by > 0 ? lines.find((each) => each > line) : lines.findLast((each) => each < line);
}

/** In a line that wraps, the arrows belong to the cursor. */
const wraps = (field: HTMLElement): boolean => field.clientHeight > 2 * parseFloat(getComputedStyle(field).lineHeight);

function moveByKey(event: KeyboardEvent, field: HTMLTextAreaElement, line: number): void {
  if (event.key === "Escape") {
    event.preventDefault();
    field.blur();
  } else if (event.key === "Enter") {
    event.preventDefault();
    const next = neighbourOf(line, event.shiftKey ? -1 : 1);
    if (next === undefined) field.blur();
    else focusLine(next);
  } else if (["ArrowUp", "ArrowDown"].includes(event.key) && !event.shiftKey && !wraps(field)) {
    event.preventDefault();
    focusLine(neighbourOf(line, event.key === "ArrowUp" ? -1 : 1) ?? line);
  }
}

interface Props {
  line: number;
  text: string;
  readOnly?: boolean;
  placeholder?: string;
  /** The same text with marks in it, which is shown behind the field. */
  marked?: ComponentChildren;
  onInput: (text: string) => void;
  onFocus?: () => void;
  onBlur?: () => void;
  onSelect?: (offset: number) => void;
  /** It sees a key first, and takes it with `preventDefault`. */
  onKeyDown?: (event: KeyboardEvent) => void;
}

/** The editable text of one line. Enter and the arrows go from line to line, and Esc leaves it. */
export function LineField({ line, text, readOnly, placeholder, marked, ...on }: Props): VNode {
  const noteCursor = ({ currentTarget }: { currentTarget: HTMLTextAreaElement }): void =>
    on.onSelect?.(currentTarget.selectionStart);
  return (
    <div class="line-field">
      <div aria-hidden="true" dir="auto">
        {marked ?? text}{" "}
      </div>
      <textarea
        data-line={line}
        aria-label={`Line ${line + 1}`}
        rows={1}
        dir="auto"
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        readOnly={readOnly}
        placeholder={placeholder}
        value={text}
        onInput={(event) => on.onInput(event.currentTarget.value.replace(/[\n\r]+/g, " "))}
        onFocus={on.onFocus}
        onBlur={on.onBlur}
        onClick={noteCursor}
        onKeyUp={noteCursor}
        onKeyDown={(event) => {
          if (event.isComposing) return;
          on.onKeyDown?.(event);
          if (!event.defaultPrevented) moveByKey(event, event.currentTarget, line);
        }}
      />
    </div>
  );
}
