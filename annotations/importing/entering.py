"""Documents that have found their pages, saved as their authors' answers."""

import uuid
from collections.abc import Mapping

from django.contrib.auth.models import User

from annotations.actions import lookups
from annotations.actions.answers import Answer, NewSpan
from annotations.actions.imports import active_ms_given, add_author, author_named, enter_answers, time_given
from annotations.actions.labels import create_label, label_name, labels_by_name
from annotations.models import WORK, Annotation, Membership, Project, Status
from corpus.naming import name_key
from formats.annotated.documents import SKIPPED, Document
from formats.errors import FormatError


class Entry:
    def __init__(self, project: Project, by: User) -> None:
        self._project, self._by = project, by
        self._spellings: dict[object, str] = {}
        self._authors: dict[str, Membership | None] = {}
        self._labels: dict[str, int] = {}

    def canonical(self, name: str) -> str:
        """One spelling for each person, however the files write their name."""
        name = " ".join(name.split())[:150]
        if name not in self._authors:
            self._authors[name] = author_named(self._project, name)
        first = self._spellings.setdefault(name.casefold(), name)
        return self._spellings.setdefault(author.pk, first) if (author := self._authors[first]) else first

    def enter(self, answers: Mapping[tuple[str, int], Document]) -> int:
        """By author and page. Returns how many were new; if any clashes with what is here, none is entered."""
        new = [(name, page, each) for (name, page), each in answers.items() if self._is_new(name, page, each)]
        entries = [
            (self._author(name), page, self._answer(name, page, each), _circumstances(each)) for name, page, each in new
        ]
        enter_answers(self._project, entries)
        return len(new)

    def _is_new(self, name: str, page_id: int, document: Document) -> bool:
        if not (author := self._authors[name]):
            return True
        draw = lookups.standing_draw.first(self._project.pk, page_id)
        task = lookups.earlier_task.first(draw.pk, author.user_id, WORK) if draw else None
        if not task or (not task.latest_id and task.draft is None):
            return True
        answer_id, content = self._answer_id(name, page_id, document), self._content(document)
        if not any(each.client_id == answer_id or _content_of(each) == content for each in task.annotations.all()):
            raise FormatError(
                f"{name} already has a different answer, or a draft, for one of its texts. If this file is someone "
                "else's work, name its annotator; if only its labels' names differ, rename them in Settings"
            )
        return False

    def _answer_id(self, name: str, page_id: int, document: Document) -> uuid.UUID:
        """The same for the same file, whatever has since become of its labels."""
        author = self._author(name)
        return uuid.uuid5(uuid.NAMESPACE_OID, repr((author.pk, page_id, self._content(document))))

    def _content(self, document: Document) -> tuple[object, ...]:
        """Without notes, which some formats drop on the way out."""

        def plain(label: str) -> str:
            return label and label_name(self._project, label).casefold()

        if document.status == SKIPPED:
            return (SKIPPED,)
        spans = sorted((span.start, span.end, plain(span.label)) for span in document.spans)
        return document.status, plain(document.page_label), spans

    def _author(self, name: str) -> Membership:
        self._authors[name] = author = self._authors[name] or add_author(self._project, name)
        return author

    def _label(self, name: str, region: bool = False) -> int:
        if name not in self._labels:
            plain = label_name(self._project, name)
            known = labels_by_name(self._project).get(name_key(plain))
            self._labels[name] = (known or create_label(self._project, self._by, plain, region)).pk
        return self._labels[name]

    def _answer(self, name: str, page_id: int, document: Document) -> Answer:
        spans = (NewSpan(s.start, s.end, self._label(s.label, s.region), s.note, s.unsure) for s in document.spans)
        return Answer(
            id=self._answer_id(name, page_id, document),
            task=0,
            base_revision=0,
            status=Status(document.status),
            label=self._label(document.page_label) if document.status != SKIPPED and document.page_label else None,
            spans=tuple(spans),
            comment=document.comment,
            active_ms=active_ms_given(document.seconds),
        )


def _circumstances(document: Document) -> dict[str, object]:
    return {
        "created_at": time_given(document.time),
        "after_feedback": document.after_feedback,
        "suggestions_shown": document.flag("suggestions_shown"),
    }


def _content_of(saved: Annotation) -> tuple[object, ...]:
    if saved.status == Status.SKIPPED:
        return (SKIPPED,)
    rows = saved.spans.values_list("start", "end", "label__name")
    spans = sorted({(start, end, label.casefold()) for start, end, label in rows})
    return saved.status, saved.label.name.casefold() if saved.label else "", spans
