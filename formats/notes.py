"""What a book's reader met and did not take as it stood. Each page has an account, and a book's are added up."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from formats.messages import counted, first_few


@dataclass(frozen=True)
class PageNote:
    wording: str  # with {} where the number and its noun go
    noun: str


PageNotes = Counter[PageNote]

ALTERNATIVES = PageNote("left out {} of words, letters or lines, and kept the preferred ones", "other reading")


def words_in_element(name: str) -> PageNote:
    return PageNote(f"left out {{}} in <{name}>, which is no place for a page's text", "word")


def book_notes(accounts: Iterable[tuple[int, PageNotes]]) -> list[str]:
    """A note for each kind of remark, from the accounts of leaves."""
    totals = PageNotes()
    leaves: dict[PageNote, list[str]] = defaultdict(list)
    for leaf, account in accounts:
        for remark, count in account.items():
            if count:
                totals[remark] += count
                leaves[remark].append(str(leaf))
    notes = []
    for remark, total in totals.items():
        where = "leaf" if len(leaves[remark]) == 1 else "leaves"
        notes.append(f"{remark.wording.format(counted(total, remark.noun))} ({where} {first_few(leaves[remark])})")
    return notes


_LONGEST_NAME = 40


@dataclass
class Notes:
    """The account of a reading or a writing: what was left out or assumed, counted and named."""

    counts: Counter[str] = field(default_factory=Counter, kw_only=True)
    left_out: Counter[str] = field(default_factory=Counter, kw_only=True)  # by kind, such as "Relations"
    _names: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter), kw_only=True, repr=False)

    def note(self, what: str, count: int = 1, name: str = "") -> None:
        """Something was assumed or changed, but not lost."""
        if count:
            self.counts[what] += count
            if name:
                self._names[what][_shown(name)] += count

    def leave_out(self, kind: str, count: int = 1, name: str = "") -> None:
        """Something was met and not used. It is told as in "Relations left out: 3 (knows, wrote)"."""
        if count:
            self.left_out[kind] += count
            self.note(f"{kind} left out", count, name)

    def leave_out_keys(self, kind: str, record: Mapping[str, object], used: Collection[str] = ()) -> None:
        """Each of the record's other keys that holds something."""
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


def _shown(name: str) -> str:
    """A name comes from a file, and goes to a terminal or into the database."""
    return "".join(letter if letter.isprintable() else " " for letter in name[:_LONGEST_NAME])
