import type { VNode } from "preact";
import type { NetworkReport } from "../api/types";
import { count, percent, plural } from "../format";
import { type Column, Table } from "../ui/Table";

type Book = NetworkReport["document"];
type Overlap = NetworkReport["overlaps"][number];
type CharacterRow = Book["characters"][number];
type TieRow = Book["ties"][number];
type Change = CharacterRow["cells"][number]["changes"][number];
export type NameOf = (source: number) => string;

const MAIN = 10;

const CHANGES: Record<Change["kind"], { word: string; joiner?: string; tone?: string }> = {
  lost: { word: "lost", tone: "failed" },
  gained: { word: "gained", tone: "done" },
  merged: { word: "merged", joiner: "with", tone: "queued" },
  split: { word: "split", joiner: "into", tone: "queued" },
  "split-off": { word: "split off", joiner: "from", tone: "queued" },
  outside: { word: "not in its text" },
};

const kept = (some: number, all: number): string => (all ? `${count(some)} of ${count(all)}` : "–");

function textNote({ shared_length, text_length, books }: Overlap, all: number): string {
  const share = Math.floor((100 * shared_length) / text_length);
  const notes = [books < all && `has ${count(books)} of the documents`, share < 99 && `has ${share}% of the text`];
  return notes.filter(Boolean).join("; ");
}

export function Overlaps(props: { rows: Overlap[]; documents: number; nameOf: NameOf }): VNode {
  const { rows, documents, nameOf } = props;
  return (
    <div class="wide-table">
      <Table
        rows={rows}
        columns={[
          {
            heading: "Source",
            cell: (row) => (
              <>
                <bdi>{nameOf(row.source)}</bdi> <small class="below">{textNote(row, documents)}</small>
              </>
            ),
          },
          { heading: "Main characters kept", cell: (row) => kept(row.main_characters_kept, row.main_characters) },
          { heading: "Main ties kept", cell: (row) => kept(row.main_ties_kept, row.main_ties) },
          {
            heading: "Overlap of all ties",
            cell: (row) => (row.weight_in_either ? percent(row.weight_in_both / row.weight_in_either) : "–"),
          },
          { heading: "Gained", cell: ({ gained }) => count(gained) },
          { heading: "Lost", cell: ({ lost }) => count(lost) },
          { heading: "Merged", cell: ({ merged }) => count(merged) },
          { heading: "Split", cell: ({ split }) => count(split) },
        ]}
      />
    </div>
  );
}

function Rank({ rank, amount }: { rank: number | null; amount: string }): VNode | null {
  if (rank === null) return null;
  return (
    <span class="rank" data-main={rank <= MAIN}>
      <b>{count(rank)}</b> <small>{amount}</small>
    </span>
  );
}

function ChangeNote({ change: { kind, names, more } }: { change: Change }): VNode {
  const { word, joiner, tone = "" } = CHANGES[kind];
  return (
    <small class="below">
      <span class={`tag ${tone}`}>{word}</span> {joiner} <bdi>{names.join("; ")}</bdi>
      {more > 0 && ` and ${count(more)} more`}
    </small>
  );
}

const NONE = <span class="muted">–</span>;

function CharacterCell({ row, column }: { row: CharacterRow; column: number }): VNode {
  const { rank, weight, mentions, name, changes } = row.cells[column]!;
  if (rank === null && !changes.length) return NONE;
  return (
    <>
      <Rank rank={rank} amount={`weight ${count(weight)}`} />
      {rank !== null && <small class="below">{plural(mentions, "mention")}</small>}
      {!row.name.includes(name) && (
        <small class="below">
          as <bdi>{name}</bdi>
        </small>
      )}
      {changes.map((change) => (
        <ChangeNote key={change.kind} change={change} />
      ))}
    </>
  );
}

export function MainCharacters({ book, nameOf }: { book: Book; nameOf: NameOf }): VNode {
  const columns = book.sources.map((source, column): Column<CharacterRow> => {
    return { heading: nameOf(source), words: true, cell: (row) => <CharacterCell row={row} column={column} /> };
  });
  return (
    <div class="wide-table ranks">
      <Table
        rows={book.characters}
        columns={[{ heading: "Character", cell: ({ name }) => <bdi>{name}</bdi> }, ...columns]}
      />
    </div>
  );
}

export function MainTies({ book, window, nameOf }: { book: Book; window: string; nameOf: NameOf }): VNode {
  const columns = book.sources.map((source, column): Column<TieRow> => {
    function cell({ cells }: TieRow): VNode {
      const { rank, weight } = cells[column]!;
      return rank === null ? NONE : <Rank rank={rank} amount={plural(weight, window)} />;
    }
    return { heading: nameOf(source), words: true, cell };
  });
  const ends = ({ first, second }: TieRow): VNode => (
    <>
      <bdi>{first}</bdi> <span class="muted">and</span> <bdi>{second}</bdi>
    </>
  );
  return (
    <div class="wide-table ranks">
      <Table rows={book.ties} columns={[{ heading: "Tie", cell: ends }, ...columns]} />
    </div>
  );
}
