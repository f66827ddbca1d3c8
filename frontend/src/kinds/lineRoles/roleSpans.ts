/** An answer has a span for each line that is not empty. Its label is named after the line's role. */
import type { Label, Place, Span } from "../../api/types";
import type { Line } from "../../roles/lines";
import { type LineRole, type PageRoles, ROLES } from "../../roles/roles";

export const touches = (span: Pick<Place, "start" | "end">, line: Line): boolean =>
  span.start < line.end && line.start < span.end;

type RoleSpan = Place & { text_changed?: boolean };

/**
 * The role that the spans give a line, if any. The span of a line that a correction emptied moves to a neighbour, whose
 * own span outranks it. Otherwise the later of two counts, as when two windows changed one draft.
 */
export function roleOf(line: Line, spans: RoleSpan[], labels: Label[]): LineRole | undefined {
  const touching = spans.filter((each) => touches(each, line));
  const span = touching.findLast((each) => !each.text_changed) ?? touching.at(-1);
  const name = labels.find(({ id }) => id === span?.label)?.name;
  return ROLES.find(({ role }) => role === name)?.role;
}

/** A page's roles. A line that no span touches has the suggested role, or else is "other". */
export function rolesOf(lines: Line[], spans: RoleSpan[], labels: Label[], suggested: Place[] = []): LineRole[] {
  const roles = Array<LineRole>((lines.at(-1)?.number ?? -1) + 1).fill("other");
  for (const line of lines)
    roles[line.number] = roleOf(line, spans, labels) ?? roleOf(line, suggested, labels) ?? "other";
  return roles;
}

export function spansOf(lines: Line[], roles: PageRoles, labels: Label[]): Span[] {
  return lines.map(({ number, start, end }) => {
    const label = labels.find(({ name }) => name === roles[number])!;
    return { start, end, label: label.id, note: "", unsure: false, text_changed: false };
  });
}

/** Replaces the spans of these lines. */
export function withLines(spans: Span[], lines: Line[], roles: PageRoles, labels: Label[]): Span[] {
  const others = spans.filter((span) => !lines.some((line) => touches(span, line)));
  return [...others, ...spansOf(lines, roles, labels)];
}

/** The keys that the project's admin has chosen for the roles. */
export const keysOf = (labels: Label[]): Record<string, string> =>
  Object.fromEntries(labels.map(({ name, key }) => [name, key]));
