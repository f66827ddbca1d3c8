import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isForShortcuts, type Shortcut } from "../ui/keys";
import type { Line } from "./lines";
import { type LineRole, type PageRoles, ROLES, withRole } from "./roles";

export const ROLE_EDITING_HELP =
  "↑, ↓, Home and End choose a line. Hold Shift, or drag, to choose several. On a touch screen, drag down the " +
  "column of roles. A role’s key gives it to the chosen lines, and goes on to the next line.";

interface Options {
  /** The lines to show: all of `linesOf`, or some of them. */
  lines: Line[];
  roles: PageRoles;
  /** Without it, the roles can only be read. */
  onChange?: (roles: LineRole[], changedLines: number[]) => void;
  /** The number of the line that is chosen at first. */
  startAt?: number;
  /** The arrows choose lines, unless this is false. */
  enabled?: boolean;
  /** Keys to use in place of the usual ones, by role. */
  roleKeys?: Record<string, string>;
  /** The lines that have no role yet. */
  undecided?: Line[];
}

export interface RoleEditing {
  lines: Line[];
  roles: PageRoles;
  /** The line that the arrows move from. A page with no text has none. */
  current: Line | undefined;
  selected: Line[];
  /** Undefined for a line that has none yet. */
  roleOf: (line: Line) => LineRole | undefined;
  /** Chooses the line with this number, or extends the selection to it. */
  select: (number: number, extend?: boolean) => void;
  /** Chooses the next line, or the one before, whose role differs from that of the line above it. */
  jump: (by: 1 | -1) => void;
  /** Gives the chosen lines the roles that they have in another version of the page, and goes on to the next line. */
  take: (others: PageRoles) => void;
  /** A shortcut for each role, for the screen to bind. There are none if the roles can only be read. */
  keys: (Shortcut & { role: LineRole })[];
}

/** Unlike a shortcut, it repeats while the key is held. */
function useKeyDown(handle: (event: KeyboardEvent) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => latest.current(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** The selection of lines, and the giving of roles. The roles themselves are the caller's state. */
export function useRoleEditing(options: Options): RoleEditing {
  const { lines, roles, onChange, startAt = 0, enabled = true, roleKeys = {}, undecided = [] } = options;
  const [selection, setSelection] = useState({ anchor: startAt, focus: startAt });
  function placeOf(number: number): number {
    const place = lines.findIndex((line) => line.number >= number);
    return place < 0 ? lines.length - 1 : place;
  }
  const focus = placeOf(selection.focus);
  const first = Math.min(placeOf(selection.anchor), focus);
  const last = Math.max(placeOf(selection.anchor), focus);
  const selected = lines.slice(first, last + 1);
  const numbers = selected.map(({ number }) => number);

  function select(number: number, extend = false): void {
    setSelection(({ anchor }) => ({ anchor: extend ? anchor : number, focus: number }));
  }
  function moveTo(place: number, extend = false): void {
    const line = lines[Math.max(0, Math.min(place, lines.length - 1))];
    if (line) select(line.number, extend);
  }
  function jump(by: 1 | -1): void {
    const roleAt = (place: number): LineRole | undefined => roles[lines[place]!.number];
    let place = focus + by;
    while (place > 0 && place < lines.length && roleAt(place) === roleAt(place - 1)) place += by;
    moveTo(place);
  }
  function take(others: PageRoles): void {
    if (!numbers.length) return;
    const changed = [...roles];
    for (const number of numbers) changed[number] = others[number] ?? "other";
    moveTo(last + 1);
    onChange?.(changed, numbers);
  }

  useKeyDown((event) => {
    const places: Record<string, number> = { ArrowUp: focus - 1, ArrowDown: focus + 1, Home: 0, End: lines.length };
    const place = places[event.key];
    if (!enabled || place === undefined || event.altKey || !isForShortcuts(event)) return;
    event.preventDefault();
    moveTo(place, event.shiftKey);
  });

  const keys = ROLES.map(({ role, key, name }) => ({
    role,
    key: roleKeys[role] ?? key,
    does: name,
    run: () => take(withRole(roles, numbers, role)),
  }));
  const roleOf = (line: Line): LineRole | undefined =>
    undecided.includes(line) ? undefined : (roles[line.number] ?? "other");
  return { lines, roles, current: lines[focus], selected, roleOf, select, jump, take, keys: onChange ? keys : [] };
}
