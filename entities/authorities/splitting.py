"""Splitting an entity: moving the mentions that have some of its wordings to another one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace

from django.contrib.auth.models import User
from django.db.models import F

from annotations.answers.draft_changes import draft_spans
from annotations.authorities.actions import new_link, standing_entity
from annotations.authorities.descriptions import LONGEST_TYPE, Description, other_names
from annotations.authorities.keys import words_key
from annotations.authorities.steps import add_entities, change_entities, save_entities
from annotations.authorities.uses import linked_gold_spans, linked_spans
from annotations.authorities.visibility import show_entity
from annotations.core.locking import locked, refuse_while_releasing
from annotations.models import Entity, GoldSpan, Project, Span, TaskState
from api_base.refusals import Conflict, Refusal
from corpus.models import Book
from entities.authorities.merging import refuse_if_merged
from entities.authorities.moving import (
    Moved,
    StoredMention,
    drafted_words,
    drafts_with,
    move_mentions,
    relink,
    stored_mentions,
)
from formats.messages import first_few
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone

_SPANS_FOR_TYPE = 500


@dataclass
class WordingInBook:
    book: int
    title: str
    mentions: int


@dataclass
class Wording:
    words: str  # the commonest of the spellings that differ only in case, accents and punctuation
    mentions: int  # one that several people marked counts once
    books: list[WordingInBook]


def wordings_of(project: Project, entity: Entity) -> list[Wording]:
    """The words of its mentions in answers, gold and drafts, commonest first."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    books: dict[str, Counter[int]] = defaultdict(Counter)
    for mention in {(each.page, each.start, each.words): each for each in _present_mentions(project, entity)}.values():
        key = words_key(mention.words)
        spellings[key][mention.words] += 1
        books[key][mention.book] += 1
    named = Book.objects.filter(pk__in={book for counts in books.values() for book in counts})
    titles = {book: title or identifier for book, title, identifier in named.values_list("pk", "title", "identifier")}
    wordings = [
        Wording(
            words=spellings[key].most_common(1)[0][0],
            mentions=counts.total(),
            books=[WordingInBook(book, titles[book], count) for book, count in counts.most_common()],
        )
        for key, counts in books.items()
    ]
    return sorted(wordings, key=lambda wording: (-wording.mentions, wording.words))


def _present_mentions(project: Project, entity: Entity) -> Iterator[StoredMention]:
    latest = linked_spans(project).filter(
        link=entity.link, annotation__task__latest=F("annotation"), annotation__task__state=TaskState.LABELLED
    )
    yield from stored_mentions(latest)
    yield from stored_mentions(linked_gold_spans(project).filter(link=entity.link, gold__draw__gold=F("gold")))
    for task in drafts_with(project, entity.link):
        for span in draft_spans(task):
            if span["link"] == entity.link:
                yield StoredMention(0, task.draw.book_id, task.draw.page_id, span["start"], drafted_words(task, span))


def split_entity(
    project: Project, entity_id: int, wordings: Collection[str], books: Collection[int], to: int | Description, by: User
) -> tuple[Entity, Operation]:
    """`to` is an entity's id, or describes a new one. With no `books`, the wordings move in all of them."""
    keys = set(map(words_key, wordings))

    def is_chosen(words: str, book: int) -> bool:
        return words_key(words) in keys and (not books or book in books)

    with locked(project) as project:
        refuse_while_releasing(project)
        entity = standing_entity(project, entity_id)
        operation = record(project.job_subject, "split_entity", "", by)
        target = _target(project, entity, to, operation)
        moved = move_mentions(project, entity, target, is_chosen)
        if not (moved["spans"] or moved["gold_spans"] or moved["drafts"]):
            raise Conflict(f"{entity.name} has no mention with those words, or has lost them meanwhile.")
        if isinstance(to, Description) and not to.type:
            _type_by_label(project, target, moved)
        if not books:
            _move_aliases(project, entity, target, keys, operation)
        _show_to_authors(project, target, moved)
        operation.add_step("mentions_moved", source_id=entity.pk, target_id=target.pk, moved=moved)
        quoted = first_few([f"“{words}”" for words in wordings])
        operation.summarise(f"Moved {quoted} from {entity.name} to {target.name}.")
        return target, operation


def _target(project: Project, entity: Entity, to: int | Description, operation: Operation) -> Entity:
    if to == entity.pk:
        raise Refusal("Choose another entity to move them to.")
    if isinstance(to, int):
        return standing_entity(project, to)
    description = replace(to, type=to.type or entity.type).tidied()
    if not description.name:
        raise Refusal("Give the new entity a name.")
    fields = {"shared": entity.shared, "created_by": operation.done_by, **asdict(description)}
    target = Entity(project=project, link=new_link(), **fields)
    add_entities(project, [target], operation)
    return target


def _type_by_label(project: Project, target: Entity, moved: Moved) -> None:
    """Paris the place, split from Paris the prince, is no PER. A type that is no label's name stays as inherited."""
    names = {words_key(name) for name in project.labels.values_list("name", flat=True)}
    spans = Span.objects.filter(pk__in=moved["spans"][-_SPANS_FOR_TYPE:])
    gold_spans = GoldSpan.objects.filter(pk__in=moved["gold_spans"][-_SPANS_FOR_TYPE:])
    labels = Counter(name for rows in (gold_spans, spans) for name in rows.values_list("label__name", flat=True))
    if labels and words_key(target.type) in names:
        target.type = labels.most_common(1)[0][0][:LONGEST_TYPE]
        save_entities(project, [target])


def _show_to_authors(project: Project, target: Entity, moved: Moved) -> None:
    """An unshared entity is offered only to those who have been shown it."""
    if target.shared:
        return
    authors = set(linked_spans(project).filter(link=target.link).values_list("annotation__task__annotator", flat=True))
    drafted = project.tasks.filter(pk__in=[draft["task"] for draft in moved["drafts"]])
    authors.update(drafted.values_list("annotator", flat=True))
    for author in User.objects.filter(pk__in=authors):
        show_entity(target, author)


def _move_aliases(project: Project, entity: Entity, target: Entity, keys: set[str], operation: Operation) -> None:
    """An alias that annotators were not offered does not become one that they are."""
    left = {}
    gained = {"aliases": [*target.aliases], "unshared_aliases": [*target.unshared_aliases]}
    for field in gained:
        aliases = getattr(entity, field)
        left[field] = [alias for alias in aliases if words_key(alias) not in keys]
        new_field = "unshared_aliases" if target.shared and not entity.shared else field
        gained[new_field] += [alias for alias in aliases if words_key(alias) in keys]
    gained = {field: other_names(names, than=[target.name]) for field, names in gained.items()}
    change_entities(project, [(entity, left), (target, gained)], operation)


def move_mentions_back(source_id: int, target_id: int, moved: Moved) -> Undone:
    """Answers saved since the split keep the link that their authors saw."""
    with locked(Entity.objects.get(pk=source_id).project) as project:
        refuse_while_releasing(project)
        source = project.entities.get(pk=source_id)
        target = project.entities.get(pk=target_id)
        refuse_if_merged(source)
        refuse_if_merged(target)
        project.entities.filter(pk=source.pk).update(deleted=False)
        relink(project, moved, target, source)
    return Undone()
