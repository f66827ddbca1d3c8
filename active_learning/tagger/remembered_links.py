"""Suggesting the words that someone has linked throughout a book, on its other pages. No one else's link is used."""

from collections.abc import Iterator, Mapping

from annotations.answers.suggestions import Suggestion
from annotations.authorities.keys import words_key
from annotations.core.parts import parts_of
from annotations.models import HELD, Project, RememberedLink, SuggestionSource, Task
from corpus.models import Page
from formats.annotated.parts import is_inside
from formats.tokens import tokenize

_MOST_TOKENS = 16


def with_remembered_links(project: Project, task: Task, others: list[Suggestion]) -> list[Suggestion]:
    """Where two suggestions overlap, the longer stays. For the same words, the remembered one does."""
    remembered = _remembered(project, task)
    if not remembered:
        return others
    page = task.draw.page
    part = parts_of(project, [page]).get(page.pk)
    found = [each for each in _occurrences(page, remembered) if is_inside(part, each.start, each.end)]
    regions = set(project.labels.filter(region=True).values_list("pk", flat=True))
    chosen = [each for each in others if each.label in regions]
    taken: set[int] = set()
    unlinked: set[tuple[int, int]] = set()  # the same words may be suggested with two labels
    competing = [*found, *(each for each in others if each.label not in regions)]
    for each in sorted(competing, key=lambda each: (each.start - each.end, not each.link)):
        if taken.isdisjoint(range(each.start, each.end)) or (each.start, each.end) in unlinked:
            taken.update(range(each.start, each.end))
            chosen.append(each)
            if not each.link:
                unlinked.add((each.start, each.end))
    return sorted(chosen, key=lambda each: (each.start, -each.end, each.label))


def _remembered(project: Project, task: Task) -> dict[str, RememberedLink]:
    """By the key of their words. The latest choice counts."""
    if not project.links_spans or task.state not in HELD or task.is_practice:
        return {}
    own = project.remembered_links.filter(user=task.annotator_id, book=task.draw.book_id, entity__deleted=False)
    rows = own.filter(label__deleted=False).select_related("entity", "label").order_by("pk")
    return {words_key(row.words): row for row in rows if row.label.merged_into_id or not row.label.archived}


def _occurrences(page: Page, remembered: Mapping[str, RememberedLink]) -> Iterator[Suggestion]:
    """Case is ignored, except that "will" is not taken for "Will"."""
    beginnings = {key[:length] for key in remembered for length in range(1, len(key) + 1)}
    tokens = page.own_tokens or tokenize(page.text)
    words = [(start, end) for start, end in tokens if any(map(str.isalnum, page.text[start:end]))]
    for first, (start, _) in enumerate(words):
        for _, end in words[first : first + _MOST_TOKENS]:
            text = page.text[start:end]
            key = words_key(text)
            if key not in beginnings:
                break
            row = remembered.get(key)
            if row and (row.words.islower() or not text.islower()):
                label = row.label.merged_into_id or row.label_id
                yield Suggestion(start, end, label, SuggestionSource.NAMES, row.entity.link)
