import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Dialog } from "./Dialog";

export interface Shortcut {
  key: string;
  does: string;
  run: (withShift?: boolean) => unknown;
}

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Delete: "Del",
  Enter: "Enter",
  PageUp: "PgUp",
  PageDown: "PgDn",
  Space: "Space",
  "Shift+Space": "Shift Space",
};

function keyOf(event: KeyboardEvent): string {
  if (event.key.length > 1) return event.key;
  if (event.key === " ") return event.shiftKey ? "Shift+Space" : "Space";
  if (event.shiftKey && /^Digit/.test(event.code) && !"?/".includes(event.key)) return event.code.slice(5);
  // On a keyboard for another script, use the Latin letter that is in the same position.
  if (/[^\p{ASCII}]/u.test(event.key) && /^Key[A-Z]$/.test(event.code)) return event.code.slice(3).toLowerCase();
  return event.key.toLowerCase();
}

/** Keys do nothing while someone types or a dialog is open, and Enter and Space belong to a focused button. */
export function isForShortcuts(event: KeyboardEvent): boolean {
  const pressesButtons = ["Enter", " "].includes(event.key);
  const controls = pressesButtons ? "input, textarea, select, button, a" : "input, textarea, select";
  const taken = event.defaultPrevented || (event.target instanceof Element && event.target.closest(controls));
  return !taken && !document.querySelector("dialog[open]");
}

/** Ctrl+Z stands for the Undo key, and Ctrl+Y or Ctrl+Shift+Z for the Redo key. The browser keeps all the others. */
function keyWithControl(event: KeyboardEvent, shortcuts: Shortcut[]): string | undefined {
  const key = keyOf(event);
  if (key === "z" && !event.shiftKey) return "u";
  if (key === "z" || key === "y") return shortcuts.find(({ does }) => does === "Redo")?.key;
  return undefined;
}

/** Binds the shortcuts while the component is mounted. A key that is held down counts once. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
      const composed = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(event.key));
      if (!isForShortcuts(event) || event.repeat || (event.altKey && !composed)) return;
      const withControl = (event.ctrlKey || event.metaKey) && !composed;
      const key = withControl ? keyWithControl(event, latest.current) : keyOf(event);
      const shortcut = latest.current.find((each) => each.key === key);
      if (!shortcut) return;
      event.preventDefault();
      shortcut.run(event.shiftKey);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

export function Key({ name }: { name: string }): VNode {
  return <kbd>{KEY_NAMES[name] ?? name.toUpperCase()}</kbd>;
}

export function ShortcutButton({ of, pressed }: { of: Shortcut; pressed?: boolean }): VNode {
  return (
    <button
      type="button"
      class="shortcut-button"
      aria-keyshortcuts={of.key}
      aria-pressed={pressed}
      onClick={() => of.run()}
    >
      <Key name={of.key} /> {of.does}
    </button>
  );
}

export function KeyHelp(props: {
  shortcuts: Shortcut[];
  hint?: string;
  onClose: () => void;
  children?: ComponentChildren;
}): VNode {
  return (
    <Dialog title="Keys" onClose={props.onClose}>
      <ul class="key-list">
        {props.shortcuts.map(({ key, does }) => (
          <li key={key}>
            <Key name={key} /> {does}
          </li>
        ))}
      </ul>
      <p class="muted">{props.hint ?? "While zoomed, the arrows move the page, and + and − change its size."}</p>
      {props.children}
    </Dialog>
  );
}
