"""What a book's reader met and did not take as it stood. Each page has an account, and a book's are added up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from formats.names import some
from formats.plurals import counted


@dataclass(frozen=True)
class Remark:
    wording: str  # with {} where the number and its noun go
    noun: str


Account = Counter[Remark]

ALTERNATIVES = Remark("left out {} of words, letters or lines, and kept the preferred ones", "other reading")


def words_in_element(name: str) -> Remark:
    return Remark(f"left out {{}} in <{name}>, which is no place for a page's text", "word")


def notes_from(accounts: Iterable[tuple[int, Account]]) -> list[str]:
    """A note for each kind of remark, from the accounts of leaves."""
    totals = Account()
    leaves: dict[Remark, list[str]] = defaultdict(list)
    for leaf, account in accounts:
        for remark, count in account.items():
            if count:
                totals[remark] += count
                leaves[remark].append(str(leaf))
    notes = []
    for remark, total in totals.items():
        where = "leaf" if len(leaves[remark]) == 1 else "leaves"
        notes.append(f"{remark.wording.format(counted(total, remark.noun))} ({where} {some(leaves[remark])})")
    return notes
