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
  "Shift+Delete": "Shift Del",
  Enter: "Enter",
  PageUp: "PgUp",
  PageDown: "PgDn",
  Space: "Space",
  "Shift+Space": "Shift Space",
};

/** The signs that a US keyboard has where others have letters, without Shift and with it. */
const SIGNS_BY_POSITION: Record<string, string> = {
  BracketLeft: "[{",
  BracketRight: "]}",
  Semicolon: ";:",
  Comma: ",<",
  Period: ".>",
};

export function keyOf(event: KeyboardEvent): string {
  if (event.key.length > 1) return event.key;
  if (event.key === " ") return event.shiftKey ? "Shift+Space" : "Space";
  if (event.shiftKey && /^Digit/.test(event.code) && !"?/".includes(event.key)) return event.code.slice(5);
  // On a keyboard for another script, use the Latin letter that is in the same position.
  if (/[^\p{ASCII}]/u.test(event.key) && /^Key[A-Z]$/.test(event.code)) return event.code.slice(3).toLowerCase();
  const signs = /^(?!\p{Script=Latin})\p{L}$/u.test(event.key) ? SIGNS_BY_POSITION[event.code] : undefined;
  return signs?.[Number(event.shiftKey)] ?? event.key.toLowerCase();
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

function shortcutFor(event: KeyboardEvent, shortcuts: Shortcut[]): Shortcut | undefined {
  const withKey = (key: string | undefined): Shortcut | undefined => shortcuts.find((each) => each.key === key);
  // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
  const composed = event.getModifierState("AltGraph") || (event.altKey && "[]>".includes(event.key));
  if (event.altKey && !composed) return undefined;
  if ((event.ctrlKey || event.metaKey) && !composed) return withKey(keyWithControl(event, shortcuts));
  // A sign that has a shortcut counts as itself, also on a keyboard that has it above a digit.
  return withKey(event.key) ?? withKey(keyOf(event));
}

/** Firefox opens its Quick Find on these two signs, and the keys that follow would go there instead of to the page. */
function preventQuickFind(event: KeyboardEvent): void {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select");
  if (["/", "'"].includes(event.key) && !isTyping) event.preventDefault();
}

/** The bindings that keep all others from working while they last. */
const exclusive = new Set<object>();

function useBinding(shortcuts: Shortcut[], alone: boolean): void {
  const latest = useRef(shortcuts);
  latest.current = shortcuts;
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!isForShortcuts(event) || event.repeat || (exclusive.size && !alone)) return;
      const shortcut = shortcutFor(event, latest.current);
      if (!shortcut) return;
      event.preventDefault();
      shortcut.run(event.shiftKey);
    }
    // Each binding has its own listener, so that removing one leaves the others.
    const onKeyPress = (event: KeyboardEvent): void => preventQuickFind(event);
    if (alone) exclusive.add(latest);
    addEventListener("keydown", onKey);
    // A keypress follows only if no binding took the keydown.
    addEventListener("keypress", onKeyPress);
    return () => {
      exclusive.delete(latest);
      removeEventListener("keydown", onKey);
      removeEventListener("keypress", onKeyPress);
    };
  }, [alone]);
}

/** Binds the shortcuts while the component is mounted. A key that is held down counts once. */
export const useShortcuts = (shortcuts: Shortcut[]): void => useBinding(shortcuts, false);

/** Binds the shortcuts in place of all others, while the component is mounted. */
export const useOnlyShortcuts = (shortcuts: Shortcut[]): void => useBinding(shortcuts, true);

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
