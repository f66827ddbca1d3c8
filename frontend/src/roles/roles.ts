/** What a line of a page can be. Poems are assembled from these roles. */
export const ROLES = [
  { role: "title", key: "t", name: "Title" },
  { role: "poem-start", key: "p", name: "Poem starts" },
  { role: "stanza-start", key: "f", name: "Stanza starts" },
  { role: "verse", key: "v", name: "Verse" },
  { role: "turn-over", key: "w", name: "Turn-over" },
  { role: "author", key: "a", name: "Author" },
  { role: "running-head", key: "r", name: "Running head" },
  { role: "note", key: "n", name: "Note" },
  { role: "other", key: "o", name: "Other" },
] as const;

export type LineRole = (typeof ROLES)[number]["role"];

/** A page's roles: one for each line of its text, by the line's number. An empty line is "other". */
export type PageRoles = readonly LineRole[];

export const roleName = (role: string): string => ROLES.find((each) => each.role === role)?.name ?? role;

export const isVerse = (role: LineRole | undefined): boolean =>
  role === "poem-start" || role === "stanza-start" || role === "verse" || role === "turn-over";

/** Gives the lines a role. Only one line can start a poem or a stanza, so the rest of such a range becomes verse. */
export function withRole(roles: PageRoles, lineNumbers: number[], role: LineRole): LineRole[] {
  const starts = role === "poem-start" || role === "stanza-start";
  const changed = [...roles];
  for (const number of lineNumbers) changed[number] = starts && number !== lineNumbers[0] ? "verse" : role;
  return changed;
}
