"""How two releases' gold answers differ. It reads their files, which never change."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from zipfile import ZipFile

from annotations.core.task_kind import kind_of
from annotations.models import Definition, Release
from annotations.releases.details import defined_in
from annotations.releases.storage import open_release
from formats.datasets import Row
from measures.splits import SPLITS

_PAGES_LISTED = 200
_LONGEST_QUOTE = 80


@dataclass
class PageChange:
    book: str
    leaf: int
    change: str  # added, removed or changed
    lost: list[str]  # labels, each with its words if it is a span's
    gained: list[str]
    printed_number: str


@dataclass
class LabelChange:
    name: str
    was_named: str
    before: int
    after: int


@dataclass
class Comparison:
    same: int  # pages
    added: int
    removed: int
    changed: int
    labels: list[LabelChange]
    pages: list[PageChange]  # the first few, with the changed ones first


class _Place(NamedTuple):
    title: str
    leaf: int
    identity: tuple[str, ...]  # tells apart the items that share a title and a leaf


# Labels, attributes and relation labels go by their ids, so that a rename is not a change. Others go by their names.
_Category = tuple[str, int]


@dataclass(frozen=True, order=True)
class _Quote:
    start: int
    end: int
    category: _Category
    words: str
    value: str
    shown: str = field(compare=False)


def _category_of(definition: Definition) -> _Category:
    return definition.noun, definition.pk


def _shortened(words: str) -> str:
    return " ".join(words.split())[:_LONGEST_QUOTE]


class _Gold:
    """One release's gold answers, read back from its file."""

    def __init__(self, release: Release) -> None:
        self._kind = kind_of(release.project)
        self._former_choices = {_category_of(each): each.former_choices for each in release.project.attributes.all()}
        with open_release(release) as archive:  # first, since it refuses a withdrawn release, which has no manifest
            self.names = {("", label["id"]): label["name"] for label in release.manifest["labels"]}
            self.names |= {
                _category_of(each): each.title for defined in defined_in(release.manifest) for each in defined
            }
            self._categories = {name: category for category, name in self.names.items()}
            self.answers: dict[_Place, frozenset[_Quote]] = {}
            self.printed_numbers: dict[_Place, str] = {}
            for row in _gold_rows(release, archive):
                place = self._place(row)
                self.answers[place] = self._quotes(row)
                self.printed_numbers[place] = row.get("printed_number", "")  # early releases have none
        self.counts = Counter(quote.category for quotes in self.answers.values() for quote in quotes)

    def _place(self, row: Row) -> _Place:
        identity = tuple(row[column] for column in ("collection", *self._kind.items.columns))
        return _Place(self._kind.items.title_of(row), row["leaf"], identity)

    def _quotes(self, row: Row) -> frozenset[_Quote]:
        quotes = set()
        for name, start, end, words, value, shown in self._kind.release.statements(row):
            category = self._categories.get(name, (name, 0))
            self.names[category] = name
            present_value = self._former_choices.get(category, {}).get(value, value)
            quotes.add(_Quote(start, end, category, words or row["text"][start:end], present_value, shown))
        return frozenset(quotes)

    def only_here(self, place: _Place, other: "_Gold") -> list[str]:
        """Describe what this release says of an item and the other does not."""
        quotes = self.answers.get(place, frozenset()) - other.answers.get(place, frozenset())
        described = []
        for quote in sorted(quotes):
            name = self.names[quote.category]
            if quote.shown:
                name += f" → {_shortened(quote.shown)}"
            words = _shortened(quote.words)
            described.append(f"{words} ({name})" if words else name)
        return described


def _gold_rows(release: Release, archive: ZipFile) -> Iterator[Row]:
    for split in SPLITS:
        if release.manifest["splits"][split]["pages"]:
            # Read whole, so that its checksum is checked before any of it is parsed.
            yield from map(json.loads, archive.read(f"gold/{split}.jsonl").splitlines())


def compare_releases(before: Release, after: Release) -> Comparison:
    old = _Gold(before)
    new = _Gold(after)
    in_both = old.answers.keys() & new.answers.keys()
    places = {
        "changed": sorted(place for place in in_both if old.answers[place] != new.answers[place]),
        "removed": sorted(old.answers.keys() - in_both),
        "added": sorted(new.answers.keys() - in_both),
    }
    listed = [(change, place) for change, some in places.items() for place in some][:_PAGES_LISTED]
    return Comparison(
        same=len(in_both) - len(places["changed"]),
        added=len(places["added"]),
        removed=len(places["removed"]),
        changed=len(places["changed"]),
        labels=[
            LabelChange(name, old.names.get(category, name), old.counts[category], new.counts[category])
            for category, name in (old.names | new.names).items()
            if old.counts[category] or new.counts[category]
        ],
        pages=[
            PageChange(
                place.title,
                place.leaf,
                change,
                lost=old.only_here(place, new),
                gained=new.only_here(place, old),
                printed_number=new.printed_numbers.get(place) or old.printed_numbers.get(place, ""),
            )
            for change, place in listed
        ],
    )
