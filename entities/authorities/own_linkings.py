"""The linkings of like mentions that a person can still take back."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.models import Project
from corpus.text_versions.reading import text_at
from entities.authorities.like_mentions import LINK_LIKE_MENTIONS
from formats.mentions import one_line
from operations.models import Operation, OperationState

_MOST_LISTED = 50


@dataclass
class Linking:
    operation: int  # to undo
    done_at: datetime
    book: str  # its title, or else its identifier
    words: str
    link: str
    mentions: int  # on other pages than the one where it was done
    remembered: bool  # the link is suggested on the book's unanswered pages


def linking_operations(project: Project, user: User) -> QuerySet[Operation]:
    return Operation.objects.filter(subject=project.job_subject, kind=LINK_LIKE_MENTIONS, done_by=user)


def own_linkings(project: Project, user: User) -> list[Linking]:
    """The latest first."""
    standing = linking_operations(project, user).filter(state=OperationState.DONE)
    latest = standing.order_by("-pk").prefetch_related("steps")[:_MOST_LISTED]
    return [linking for operation in latest if (linking := _linking(project, operation))]


def _linking(project: Project, operation: Operation) -> Linking | None:
    """The operation's summary is read by others, so its words and its link are found from its steps."""
    steps = [step.details for step in operation.steps.all()]
    changes = [change for step in steps for change in step.get("changes", ())]
    remembered_ids = [step["remembered_id"] for step in steps if "remembered_id" in step]
    remembered = project.remembered_links.filter(pk__in=remembered_ids).select_related("book", "entity").first()
    if remembered:
        book, words, link = remembered.book, remembered.words, remembered.entity.link
    elif changes:
        first = changes[0]
        draw = project.draws.select_related("book").get(tasks=first["task"])
        text = text_at(draw.page_id, first["text_version"])
        book, words, link = draw.book, one_line(text[first["start"] : first["end"]]), first["after"]
    else:
        return None
    title = book.title or book.identifier
    return Linking(operation.pk, operation.done_at, title, words, link, len(changes), remembered is not None)
