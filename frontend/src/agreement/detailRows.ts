import type { DetailScores } from "../api/types";
import { count, plural } from "../format";

type Values = NonNullable<DetailScores["links"]>;
type Grouping = NonNullable<DetailScores["groups"]>;
export type F1Score = Grouping["muc"];

export interface ValueRow extends Values {
  note: string;
}

export interface GroupRow {
  name: string;
  about: string;
  of: (grouping: Grouping) => F1Score;
}

export const GROUP_ROWS: GroupRow[] = [
  { name: "B³", about: "how much of each span’s group the two share", of: ({ b_cubed }) => b_cubed },
  { name: "MUC", about: "the joins needed to make each group", of: ({ muc }) => muc },
  { name: "CEAF-e", about: "groups paired one to one", of: ({ ceaf_e }) => ceaf_e },
  {
    name: "CoNLL",
    about: "the mean of those three",
    of: ({ conll_f1 }) => ({ precision: null, recall: null, f1: conll_f1 }),
  },
];

const unset = ({ set_by_neither, set_by_one }: Values): string =>
  `left empty by both: ${count(set_by_neither)}; by one: ${count(set_by_one)}`;

export function valueRows({ links, links_set_by_both, attributes }: DetailScores): ValueRow[] {
  const rows = attributes.map((each) => ({ ...each, note: `attribute; ${unset(each)}` }));
  if (!links || !links_set_by_both) return rows;
  return [
    { ...links, name: "Link", note: unset(links) },
    { ...links_set_by_both, name: "Link, where both gave one", note: "" },
    ...rows,
  ];
}

/** The groups of all spans and, if the two sides marked different ones, of those that both marked. */
export function groupings({ groups, groups_of_shared_spans: shared }: DetailScores): [string, Grouping][] {
  if (!groups || !shared) return [];
  const all: [string, Grouping] = [`All ${plural(groups.spans, "span")}`, groups];
  return shared.spans < groups.spans ? [all, [`The ${count(shared.spans)} that both marked`, shared]] : [all];
}
