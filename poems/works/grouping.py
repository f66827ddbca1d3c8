"""Dividing a cluster of reprints into works, by their texts.

A cluster holds whatever is linked by a shared passage, so it may chain different poems together. Here printings of the
same extent make a *form*, and each form joins at most one longer form. An excerpt therefore cannot link two poems. Nor
can a form that has run two poems together, since nothing joins it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from rapidfuzz import fuzz

from poems.reprints import letters_of
from poems.works.overlap import Letters, share_of_shorter, shared_letters

_SAME_EXTENT = 0.8  # the share of the longer text that the shorter one has
_CONTAINED = 0.6  # the share of the shorter text that the longer one has
_AS_GOOD = 0.1  # shares that differ by less may differ by OCR errors alone
_SEPARATE = 0.2  # two poems have less than this share in common
_SAME_TITLE = 70  # of 100
_MOST_COMPARED = 24  # forms for each printing, so that the time stays linear in a huge cluster
_INDEXED_ONE_IN = 3
_BY_CHANCE = 0.06  # the share of its grams that a text may have in common with an unrelated one


@dataclass
class Printing:
    text: str
    book: int
    title: str = ""
    embedded: bool = False
    checked: bool = False


@dataclass
class Grouped:
    first: int  # the place of the first printing of its work
    run_together: bool  # it seems to hold several poems


@dataclass(eq=False)
class _Form:
    letters: Letters  # of its longest printing
    printings: dict[int, Printing]  # by their places, the longest first
    containers: dict["_Form", float]  # the longer forms that hold it, each with the share of it that they have
    contents: list["_Form"] = field(default_factory=list)

    @property
    def titles(self) -> set[bytes]:
        titles = {letters_of(each.title) for each in self.printings.values() if not each.embedded}
        return titles - {b""}

    @property
    def books(self) -> set[int]:
        """Those that print it apart from prose."""
        return {each.book for each in self.printings.values() if not each.embedded}


def group_printings(printings: Sequence[Printing]) -> list[Grouped]:
    forms = _forms_of(printings)
    main_poems = {form: main for form in forms if (main := _main_poem_of(form))}
    roots: dict[_Form, _Form] = {}
    for form in forms:  # longest first, so that its containers have their roots
        if form not in main_poems:
            source = _source_of(form, [each for each in form.containers if each in roots])
            roots[form] = roots[source] if source else form
    for form in reversed(main_poems):  # shortest first, since its main poem may be run together too
        roots[form] = roots[main_poems[form]]

    form_at = {place: form for form in forms for place in form.printings}
    firsts: dict[_Form, int] = {}
    return [
        Grouped(firsts.setdefault(roots[form_at[place]], place), form_at[place] in main_poems)
        for place in range(len(printings))
    ]


def _forms_of(printings: Sequence[Printing]) -> list[_Form]:
    """The forms, longest first."""
    letters = [Letters(printing.text) for printing in printings]
    index = _FormIndex()
    for place in sorted(range(len(printings)), key=lambda place: -len(letters[place])):
        own = letters[place]
        shared = {form: shared_letters(own, form.letters) for form in index.likely_forms(own)}
        alike = [form for form, count in shared.items() if count >= _SAME_EXTENT * len(form.letters)]
        if alike:
            max(alike, key=shared.__getitem__).printings[place] = printings[place]
            continue
        containers = {form: count / len(own) for form, count in shared.items() if count > _CONTAINED * len(own)}
        form = _Form(own, {place: printings[place]}, containers)
        for container in containers:
            container.contents.append(form)
        index.add(form)
    return index.forms


class _FormIndex:
    """The forms so far, and a quick way to those that a text may share a passage with."""

    def __init__(self) -> None:
        self.forms: list[_Form] = []
        self._indexed = 0
        self._by_gram: dict[int, list[_Form]] = defaultdict(list)

    def add(self, form: _Form) -> None:
        self.forms.append(form)

    def likely_forms(self, letters: Letters) -> list[_Form]:
        if len(self.forms) <= _MOST_COMPARED:
            return self.forms
        for form in self.forms[self._indexed :]:
            for gram in _some_grams(form.letters):
                self._by_gram[gram].append(form)
        self._indexed = len(self.forms)
        grams = _some_grams(letters)
        counts = Counter(form for gram in grams for form in self._by_gram.get(gram, [])[:_MOST_COMPARED])
        return [form for form, count in counts.most_common(_MOST_COMPARED) if count > _BY_CHANCE * len(grams)]


def _some_grams(letters: Letters) -> list[int]:
    grams, _ = letters.index
    mixed = (grams * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)
    return list(grams[mixed % _INDEXED_ONE_IN == 0].tolist())


def _source_of(form: _Form, containers: list[_Form]) -> _Form | None:
    """Of the forms that hold it best, the shortest, which is the least likely to hold anything else."""
    shares = {each: form.containers[each] for each in containers if not _was_appended(form, each)}
    best = max(shares.values(), default=0)
    good = [container for container, share in shares.items() if share >= best - _AS_GOOD]
    return min(good, key=lambda container: len(container.letters), default=None)


def _was_appended(form: _Form, container: _Form) -> bool:
    """Whether it is a short poem that one printing of a long one ran on into, since another printing lacks it."""
    *_, shortest = container.printings.values()
    if len(container.printings) == 1 or not form.books or shortest.book in form.books:
        return False
    return share_of_shorter(form.letters, Letters(shortest.text)) < _SEPARATE


def _main_poem_of(form: _Form) -> _Form | None:
    """If the form holds two poems that are printed separately elsewhere, the longer of them."""
    if any(printing.checked for printing in form.printings.values()):
        return None
    apart_from_prose = [each for each in form.contents if each.books][:_MOST_COMPARED]
    for longer, shorter in combinations(apart_from_prose, 2):
        if _stand_alone(longer, shorter, form) and share_of_shorter(longer.letters, shorter.letters) < _SEPARATE:
            return longer
    return None


def _stand_alone(one: _Form, other: _Form, container: _Form) -> bool:
    """They may instead be pieces of one poem. Titles of their own speak against that, as do books with just one."""
    if min(len(one.books), len(other.books)) < len(container.books):
        return False
    if one.titles and other.titles and _titles_are_set_alike(one, other):
        return not any(fuzz.partial_ratio(a, b) >= _SAME_TITLE for a in one.titles for b in other.titles)
    if len(one.letters) + len(other.letters) < _SAME_EXTENT * len(container.letters):
        return False
    pieces = Counter(book for each in container.contents for book in each.books)
    return all(any(pieces[book] == 1 for book in form.books) for form in (one, other))


def _titles_are_set_alike(one: _Form, other: _Form) -> bool:
    """A book that has one title in capitals has the next so too. If not, that may be a running head or a subheading."""
    in_capitals = {each.book: _is_in_capitals(each.title) for each in one.printings.values() if each.title}
    beside = [each for each in other.printings.values() if each.title and each.book in in_capitals]
    return all(_is_in_capitals(each.title) == in_capitals[each.book] for each in beside)


def _is_in_capitals(title: str) -> bool:
    return sum(map(str.isupper, title)) > sum(map(str.islower, title))
