"""What a reader or a writer tells the user: all that it left out or assumed, counted and named.

`Notes` are about files, and name what they count: "Relations left out: 3 (knows, wrote)".
`PageNotes` are about one page of a book. `book_notes` adds them up, and names the leaves.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from formats.messages import counted, first_few

_LONGEST_NAME = 40


@dataclass
class Notes:
    counts: Counter[str] = field(default_factory=Counter, kw_only=True)
    left_out: Counter[str] = field(default_factory=Counter, kw_only=True)  # by kind, such as "Relations"
    _names: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter), kw_only=True, repr=False)

    def note(self, what: str, count: int = 1, name: str = "") -> None:
        """Record that something was assumed or changed, but not lost."""
        if count:
            self.counts[what] += count
            if name:
                self._names[what][_printable(name)] += count

    def leave_out(self, kind: str, count: int = 1, name: str = "") -> None:
        """Record that something was found and not used."""
        if count:
            self.left_out[kind] += count
            self.note(f"{kind} left out", count, name=name)

    def leave_out_keys(self, kind: str, record: Mapping[str, object], used: Collection[str] = ()) -> None:
        """Record each key that has a value and is not among those `used`."""
        for key, value in record.items():
            if key not in used and has_value(value):
                self.leave_out(kind, name=key)

    @property
    def notes(self) -> list[str]:
        return [f"{what}: {count}{self._listing(what)}" for what, count in self.counts.items()]

    def _listing(self, what: str) -> str:
        names = [name for name, _ in self._names[what].most_common()]
        return f" ({first_few(names)})" if names else ""


def has_value(value: object) -> bool:
    return value not in (None, "", [], {})


def _printable(name: str) -> str:
    """Make a name from a file safe to show in a terminal or to store in the database."""
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME])


@dataclass(frozen=True)
class PageNote:
    template: str  # with {} where the number and its noun go
    noun: str


PageNotes = Counter[PageNote]

ALTERNATIVES = PageNote("left out {} of words, letters or lines, and kept the preferred ones", "other reading")


def words_in_element(name: str) -> PageNote:
    return PageNote(f"left out {{}} in <{name}>, which is no place for a page's text", "word")


def book_notes(by_leaf: Iterable[tuple[int, PageNotes]]) -> list[str]:
    """A sentence for each kind of note, with its total and the leaves on which it was made."""
    totals = PageNotes()
    leaves: dict[PageNote, list[str]] = defaultdict(list)
    for leaf, page_notes in by_leaf:
        for note, count in page_notes.items():
            if count:
                totals[note] += count
                leaves[note].append(str(leaf))
    sentences = []
    for note, total in totals.items():
        what = note.template.format(counted(total, note.noun))
        where = "leaf" if len(leaves[note]) == 1 else "leaves"
        sentences.append(f"{what} ({where} {first_few(leaves[note])})")
    return sentences
