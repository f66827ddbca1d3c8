"""The entities that a span's words most likely name. Only the asker's own work counts as evidence."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import F, Q
from django.db.models.functions import Length
from rapidfuzz import fuzz

from annotations.authorities.keys import id_key, words_key
from annotations.authorities.uses import linked_spans, tasks_with_drafts
from annotations.authorities.visibility import EntityInfo, EntityList
from annotations.models import Label, TaskState
from corpus.models import Page
from entities.authorities.grouped import Grouped, grouped, may_be_named
from entities.authorities.own_names import OwnNames, own_names
from entities.authorities.word_index import WordIndex, index_of_entities
from formats.mentions import one_line
from ner_model.grouping.suggesting import name_words

_CANDIDATES = 60  # from each way of finding them
_MOST_SPANS_COUNTED = 500
_MOST_RECENT = 8
_LEAST_LIKENESS = 0.6

# What each kind of evidence adds to the likeness of the names, which is at most 1.
_LINKED_IN_BOOK = 3.0
_GROUPED_WITH_OWN = 2.0
_LINKED_ELSEWHERE = 0.6
_GROUPED_WITH_NAME = 0.3
_USED_IN_BOOK = 0.15
_SAME_TYPE = 0.1


@dataclass(frozen=True)
class Question:
    words: str = ""  # of the span
    typed: str = ""
    label: Label | None = None
    page: Page | None = None
    start: int | None = None  # of the words on the page


class Fit(StrEnum):
    """How well an entity fits what is typed or, with nothing typed, the span's words."""

    LINKED = "linked"  # the asker has linked these words to it in this book
    SAME = "same"  # as its name or an alias
    PART = "part"  # of its name or an alias
    SIMILAR = "similar"
    NONE = "none"  # it is offered only because it was used lately, or its name looks a little like the words


@dataclass
class Guess(EntityInfo):
    reason: str  # in words; empty if it was only found by the search
    fit: Fit


@dataclass
class _History:
    """How often the asker has used each link."""

    in_book: Counter[str]  # for these words
    elsewhere: Counter[str]  # for these words
    recent: list[str]  # for any words in the book, the latest first


def guesses(entities: EntityList, question: Question, limit: int) -> list[Guess]:
    """Best first. If something is typed, only entities that match it are given."""
    history = _history(entities, question)
    own = own_names(entities.project, entities.user, question.words, question.label, question.page, question.start)
    infos = entities.infos(entities.entities().filter(_candidates(entities, question, history, own)))
    groups = grouped(own, infos)
    for link in groups.other_title:
        del history.in_book[link]
    scored = []
    for info in infos:
        if question.typed and _typed_likeness(question.typed, info) < _LEAST_LIKENESS:
            continue
        score, reason = _score(info, question, history, groups)
        if question.typed or reason:
            scored.append((score, info, reason))
    scored.sort(key=lambda each: (-each[0], each[1].name, each[1].id))
    return [
        Guess(**vars(info), reason=reason, fit=_fit(info, question, history, groups, own))
        for _, info, reason in scored[:limit]
    ]


def _history(entities: EntityList, question: Question) -> _History:
    history = _History(Counter(), Counter(), [])
    book = question.page.book_id if question.page else None
    name = one_line(question.words)
    key = words_key(name)
    drafted = tasks_with_drafts(entities.project).filter(annotator=entities.user, draw__book=book)
    for draft, text in drafted.values_list("draft", "draw__page__text") if book else ():
        for span in reversed(draft or []):
            if link := span.get("link"):
                history.recent.append(link)
                history.in_book[link] += words_key(text[span["start"] : span["end"]]) == key
    own = linked_spans(entities.project).filter(
        annotation__task__annotator=entities.user,
        annotation__task__latest=F("annotation"),
        annotation__task__state=TaskState.LABELLED,
    )
    same_words = own.filter(name__in={name, name.upper(), name.title()}).order_by("-pk")
    for link, of_book in (
        same_words.values_list("link", "annotation__task__draw__book")[:_MOST_SPANS_COUNTED] if name else ()
    ):
        counts = history.in_book if of_book == book else history.elsewhere
        counts[link] += 1
    if book:
        answered = entities.project.tasks.filter(annotator=entities.user, state=TaskState.LABELLED, draw__book=book)
        latest = list(answered.order_by("-latest").values_list("latest", flat=True)[:20])
        in_latest = linked_spans(entities.project).filter(annotation__in=latest).order_by("-pk")
        history.recent += in_latest.values_list("link", flat=True)[:_MOST_SPANS_COUNTED]
    history.recent = list(dict.fromkeys(history.recent))
    history.in_book = +history.in_book
    return history


def _candidates(entities: EntityList, question: Question, history: _History, own: OwnNames) -> Q:
    """A few hundred at most, which are then scored one by one."""
    indexes = [index_of_entities(entities.project, shared=True)]
    if entities.whole:
        indexes.append(index_of_entities(entities.project, shared=False))
    else:
        indexes.append(WordIndex(entities.own_descriptions().values_list("entity", "name_keys")))
    keys = {words_key(question.words), words_key(question.typed), " ".join(sorted(name_words(question.words)))}
    ids = [entity for index in indexes for key in keys for entity in index.closest(key, _CANDIDATES)]
    if question.typed:
        found = entities.entities(question.typed)
        ids += found.filter(shared=True).order_by(Length("name_key"), "pk").values_list("pk", flat=True)[:_CANDIDATES]
        ids += entities.by_name(found.filter(shared__in=[False])).values_list("pk", flat=True)[:_CANDIDATES]
    links = [*history.in_book, *history.elsewhere, *history.recent[:_CANDIDATES], *own.links]
    ids += entities.project.entities.filter(link__in=links).values_list("pk", flat=True)
    return Q(pk__in=ids)


def _score(info: EntityInfo, question: Question, history: _History, groups: Grouped) -> tuple[float, str]:
    likeness, closest = _closest_name(words_key(question.words), info)
    score = likeness if likeness >= _LEAST_LIKENESS else 0.0
    if groups.has(info.link):
        score = max(score, _LEAST_LIKENESS) + _GROUPED_WITH_NAME + _GROUPED_WITH_OWN * groups.with_own.get(info.link, 0)
    if question.typed:
        score += 2 * _typed_likeness(question.typed, info)
    if question.label and words_key(question.label.name) == words_key(info.type):
        score += _SAME_TYPE
    if info.link in history.recent:
        score += _USED_IN_BOOK + 0.01 / (1 + history.recent.index(info.link))
    if info.link in history.in_book:
        return score + _LINKED_IN_BOOK + _share(history.in_book, info.link), "You linked these words to it in this book"
    if info.link in history.elsewhere:
        score += _LINKED_ELSEWHERE * (1 + _share(history.elsewhere, info.link))
        return score, "You linked these words to it in another book"
    if likeness == 1:
        return score, "Same name" if closest == info.name else f"Also called {closest}"
    if info.link in groups.with_own:
        return score, "Seems to be another name for one that you linked in this book"
    if info.link in groups.with_names:
        return score, "Seems to be another form of its name"
    if likeness >= _LEAST_LIKENESS:
        return score, "Similar name" if closest == info.name else f"Also called {closest}"
    return score, "You used it lately in this book" if info.link in history.recent[:_MOST_RECENT] else ""


def _fit(info: EntityInfo, question: Question, history: _History, groups: Grouped, own: OwnNames) -> Fit:
    if info.link in history.in_book:
        return Fit.LINKED
    if question.typed:
        likeness = _typed_likeness(question.typed, info)
        is_part = _starts_words(words_key(question.typed), info)
    elif info.link in groups.other_title:
        return Fit.NONE
    else:
        key = words_key(question.words)
        likeness, closest = _closest_name(key, info)
        is_part = bool(key) and set(key.split()) <= set(words_key(closest).split())
    if likeness == 1:
        return Fit.SAME
    if is_part:
        return Fit.PART
    if info.link in history.elsewhere or groups.has(info.link):
        return Fit.SIMILAR
    is_similar = likeness >= _LEAST_LIKENESS and (bool(question.typed) or may_be_named(own, info))
    return Fit.SIMILAR if is_similar else Fit.NONE


def _starts_words(key: str, info: EntityInfo) -> bool:
    """Whether each of its words starts a word of the entity's names."""
    names = [words_key(name) for name in (info.name, *info.aliases)]
    return all(any(f" {word}" in f" {name}" for name in names) for word in key.split())


def _share(counts: Mapping[str, int], link: str) -> float:
    return counts[link] / sum(counts.values())


def _closest_name(key: str, info: EntityInfo) -> tuple[float, str]:
    if not key:
        return 0, ""
    return max(((_likeness(key, words_key(name)), name) for name in (info.name, *info.aliases)), key=lambda x: x[0])


def _likeness(first: str, second: str) -> float:
    """1 for the same name. One whose words are all in the other, as "Helen" is in "Helen of Troy", comes close."""
    if first == second:
        return 1
    whole = fuzz.token_sort_ratio(first, second) / 100
    shorter, longer = sorted((first.split(), second.split()), key=len)
    matched = sum(len(word) * max(fuzz.ratio(word, other) for other in longer) for word in shorter)
    by_word = matched / max(1, sum(map(len, shorter))) / 100
    return 0.95 * max(whole, 0.85 * by_word + 0.15 * whole)


def _typed_likeness(typed: str, info: EntityInfo) -> float:
    """What is typed may be the start of a name, or an outside id."""
    if typed == info.link or id_key(typed) in map(id_key, info.outside_ids):
        return 1
    key = words_key(typed)
    names = [words_key(name) for name in (info.name, *info.aliases)]
    likeness = max(_likeness(key, name) for name in names)
    if any(name.startswith(key) for name in names):
        return max(likeness, 0.93)
    if _starts_words(key, info):
        return max(likeness, 0.88)
    if all(any(word in name for name in names) for word in key.split()):
        return max(likeness, _LEAST_LIKENESS)
    return likeness
