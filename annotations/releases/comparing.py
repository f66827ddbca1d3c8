"""How two releases' gold answers differ. It reads their files, which never change."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotations.models import Release
from annotations.releases.stored import opened
from measures.splits import SPLITS

_PAGES_LISTED = 200
_LONGEST_QUOTE = 80


@dataclass
class PageChange:
    book: str
    leaf: int
    change: str  # added, removed or changed
    lost: list[str]  # labels, with their words if they are of spans
    gained: list[str]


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


class _Mark(NamedTuple):
    start: int
    end: int
    label: int  # by id, so that a rename is no change
    words: str


def _names(release: Release) -> dict[int, str]:
    return {label["id"]: label["name"] for label in release.manifest["labels"]}


def _gold(release: Release) -> Iterator[tuple[tuple[str, int, str], frozenset[_Mark]]]:
    with opened(release) as archive:
        ids = {name: label for label, name in _names(release).items()}
        for split in (split for split in SPLITS if release.manifest["splits"][split]["pages"]):
            lines = archive.read(f"gold/{split}.jsonl").splitlines()  # whole, so that it is checked before it is parsed
            for row in map(json.loads, lines):
                spans = row["spans"] if "spans" in row else [{"start": 0, "end": 0, "label": row["label"]}]
                marks = (
                    _Mark(span["start"], span["end"], ids[span["label"]], row["text"][span["start"] : span["end"]])
                    for span in spans
                )
                book = f"{row['query']}: {row['book']}" if "query" in row else row["book"]
                within = " ".join(row.get(key, "") for key in ("collection", "document", "rival"))
                yield (book, row["leaf"], within), frozenset(marks)


def _described(marks: frozenset[_Mark], names: dict[int, str]) -> list[str]:
    quotes = {mark: " ".join(mark.words.split())[:_LONGEST_QUOTE] for mark in sorted(marks)}
    return [f"{words} ({names[mark.label]})" if words else names[mark.label] for mark, words in quotes.items()]


def compare_releases(before: Release, after: Release) -> Comparison:
    old, new = dict(_gold(before)), dict(_gold(after))
    old_names, new_names = _names(before), _names(after)
    places = {
        "changed": sorted(place for place in old.keys() & new.keys() if old[place] != new[place]),
        "removed": sorted(old.keys() - new.keys()),
        "added": sorted(new.keys() - old.keys()),
    }
    pages = []
    for change, place in [(change, place) for change, some in places.items() for place in some][:_PAGES_LISTED]:
        was, now = old.get(place, frozenset()), new.get(place, frozenset())
        pages.append(PageChange(*place[:2], change, _described(was - now, old_names), _described(now - was, new_names)))
    old_counts, new_counts = (Counter(mark.label for marks in gold.values() for mark in marks) for gold in (old, new))
    return Comparison(
        same=len(old.keys() & new.keys()) - len(places["changed"]),
        **{change: len(some) for change, some in places.items()},
        labels=[
            LabelChange(name, old_names.get(label, name), old_counts[label], new_counts[label])
            for label, name in (old_names | new_names).items()
            if old_counts[label] or new_counts[label]
        ],
        pages=pages,
    )
