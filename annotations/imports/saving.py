"""Saving what an import has planned. Each change is a step of its operation, so that all can be undone."""

from collections.abc import Iterator
from dataclasses import replace

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.adjudication.settling import settle_as_curated
from annotations.answers.saving import MAX_ACTIVE_MS, Answer
from annotations.core.contents import NewSpan
from annotations.core.locking import locked
from annotations.core.span_rows import stored_details
from annotations.imports.detail_fitting import DetailFitter
from annotations.imports.detail_saving import save_details
from annotations.imports.imported_answers import ImportedAnswer, add_author, save_imported_answers
from annotations.imports.machine_answers import add_machine_answers
from annotations.imports.machine_spans import stored_machine_spans
from annotations.imports.page_matching import PageMatcher
from annotations.imports.planning import AnswerKey, Planner, answer_id, text_version_of
from annotations.labels.actions import create_label, label_name, labels_by_name
from annotations.models import MachineAnswer, Membership, Project, Status
from corpus.naming import name_key
from formats.annotated.documents import SKIPPED, Document, Span
from formats.annotated.inception import CURATION
from formats.annotated.relations import follow_targets
from formats.notes import Notes
from jobs.progress import ProgressCallback
from operations.models import Operation


class ImportSaver:
    """Saves a plan's labels, details, authors and answers. Its new texts must be stored first."""

    def __init__(self, project: Project, plan: Planner, matcher: PageMatcher, operation: Operation) -> None:
        self._project = project
        self._plan = plan
        self._matcher = matcher
        self._operation = operation
        self._label_ids: dict[str, int] = {}
        self._fitter = DetailFitter(project)  # it reads nothing until it is first used, when the details are saved

    def run(self, by: User, on_progress: ProgressCallback) -> int:
        """Returns how many of people's answers were saved."""
        self._add_labels(by)
        save_details(self._project, self._plan.details, by, self._operation)
        self._fitter.look_up_links(document for key, document in self._plan.answers.items() if not key.by_machine)
        authors = {name: member for name, member in self._plan.members.items() if member}
        for name in sorted(self._plan.new_authors):
            authors[name] = add_author(self._project, name, self._operation, self._plan.numbered_by.get(name, ""))
        add_machine_answers(self._project, self._machine_answers(), self._operation)
        saved_count = save_imported_answers(self._project, self._peoples_answers(authors, on_progress), self._operation)
        curators = {key.author for key, document in self._plan.answers.items() if _is_curated(key, document)}
        for curator in curators:
            settle_as_curated(self._project, by, authors[curator], authors.values(), self._operation)
        return saved_count

    def _add_labels(self, by: User) -> None:
        with locked(self._project):
            labels = labels_by_name(self._project)
            for key, (name, region) in self._plan.new_labels.items():
                if key not in labels:
                    labels[key] = create_label(self._project, by, name, region)
                    self._operation.add_step("label_added", label_id=labels[key].pk)
        self._label_ids = {key: label.pk for key, label in labels.items()}

    def _label_id(self, typed: str) -> int:
        return self._label_ids[name_key(label_name(self._project, typed))]

    def _machine_answers(self) -> Iterator[MachineAnswer]:
        for key, document in self._plan.answers.items():
            if key.by_machine:
                yield MachineAnswer(
                    project=self._project,
                    page_id=self._matcher.page_id(key.page),
                    machine=key.author,
                    label=document.page_label and label_name(self._project, document.page_label),
                    spans=stored_machine_spans(self._respelt(document.spans)),
                    text_version=text_version_of(document),
                )

    def _respelt(self, spans: list[Span]) -> list[Span]:
        respelt = [replace(span, label=label_name(self._project, span.label)) for span in spans]
        return follow_targets(respelt, {old.place: new.place for old, new in zip(spans, respelt, strict=True)})

    def _peoples_answers(
        self, authors: dict[str, Membership], on_progress: ProgressCallback
    ) -> Iterator[ImportedAnswer]:
        for done, (key, document) in enumerate(self._plan.answers.items()):
            if not key.by_machine:
                on_progress(done / len(self._plan.answers), f"Answer {done + 1:,} of {len(self._plan.answers):,}")
                page_id = self._matcher.page_id(key.page)
                author = authors[key.author]
                yield ImportedAnswer(author, page_id, self._answer(author, page_id, document), _circumstances(document))

    def _answer(self, author: Membership, page_id: int, document: Document) -> Answer:
        label_ids = {typed: self._label_id(typed) for typed in {span.label for span in document.spans}}
        spans = [
            NewSpan(
                span.start,
                span.end,
                label_ids[span.label],
                span.note,
                span.unsure,
                span.text_changed,
                **stored_details(span, label_ids),
            )
            for span in self._fitter.fitted(document.spans, Notes())
        ]
        has_label = document.status != SKIPPED and document.page_label
        return Answer(
            id=answer_id(self._project, author, page_id, document),
            task=0,
            base_revision=0,
            status=Status(document.status),
            label=self._label_id(document.page_label) if has_label else None,
            spans=tuple(spans),
            comment=document.comment,
            active_ms=_active_ms(document.seconds),
            text_version=text_version_of(document),
        )


def _is_curated(key: AnswerKey, document: Document) -> bool:
    return document.annotator == CURATION and not key.by_machine


def _circumstances(document: Document) -> dict[str, object]:
    return {
        "created_at": document.answered_at or timezone.now(),
        "after_feedback": document.after_feedback,
        "suggestions_shown": document.flag("suggestions_shown"),
    }


def _active_ms(seconds: float) -> int:
    """A time that no page could take becomes 0, which means not measured."""
    return round(seconds * 1000) if 0 < seconds * 1000 <= MAX_ACTIVE_MS else 0
