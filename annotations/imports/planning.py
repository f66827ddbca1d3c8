"""Planning what an import would add. A file joins the plan whole or is refused. Nothing here writes."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from annotations.core.carrying import carry_rows
from annotations.core.limits import LONGEST_COMMENT, MOST_RELATIONS, MOST_SPANS
from annotations.core.span_rows import distinct, named_span
from annotations.imports.author_names import (
    FILE_NAMES,
    AuthorName,
    AuthorNames,
    ambiguous_number_error,
    are_different_tools,
)
from annotations.imports.detail_comparing import comparable_details, details_stated
from annotations.imports.detail_fitting import DetailFitter
from annotations.imports.detail_planning import DetailLimits, DetailPlan
from annotations.imports.imported_answers import author_named
from annotations.imports.machine_spans import machine_spans
from annotations.imports.options import Options
from annotations.imports.page_matching import NewPage, PageMatcher, spans_by_page
from annotations.imports.parts import spans_asked_for
from annotations.labels.actions import MAX_LABELS, label_name, labels_by_name
from annotations.models import WORK, Annotation, DrawState, Label, MachineAnswer, Membership, Project, Task, TaskState
from corpus.naming import name_key
from corpus.text_versions.reading import carrier
from formats.annotated.documents import MACHINE, SKIPPED, UNLABELLED, Document, Span
from formats.annotated.relations import relation_count
from formats.errors import FormatError
from formats.messages import counted, first_few
from formats.notes import Notes

_MOST_NEW_AUTHORS = 500

AnswerContent = tuple[object, ...]


class AnswerKey(NamedTuple):
    """An author has at most one answer to a page."""

    author: str
    page: int | NewPage
    by_machine: bool


class Novelty(Enum):
    """How an answer in a file compares with what is already saved or planned under its key."""

    NEW = auto()
    SAME = auto()
    FULLER = auto()  # than the planned one, whose file's format dropped some details
    DIFFERENT = auto()
    DIFFERENT_DETAILS = auto()


@dataclass
class FilePlan:
    answers: dict[AnswerKey, Document] = field(default_factory=dict)  # the new ones, each cut to its page
    unchanged: int = 0
    credits: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out or assumed
    numbers: dict[str, AuthorName] = field(default_factory=dict)  # by author, for those whose name is a number


class Planner:
    def __init__(self, project: Project, options: Options, matcher: PageMatcher) -> None:
        self._project = project
        self._options = options
        self._matcher = matcher
        self._labels = labels_by_name(project)
        self._fitter = DetailFitter(project)
        self._detail_limits = DetailLimits(self._fitter)
        self._details_stated: dict[AnswerKey, frozenset[str]] = {}  # by the file of each planned answer
        self._spellings: dict[object, str] = {}
        self.members: dict[str, Membership | None] = {}  # by author; None for someone who is not here yet
        self.answers: dict[AnswerKey, Document] = {}
        self.new_labels: dict[str, tuple[str, bool]] = {}  # by `name_key`: the name, and whether it is of whole lines
        self.new_authors: set[str] = set()
        self.numbered_by: dict[str, str] = {}  # by author, for those whose name is a number

    def add(self, documents: list[Document], format_name: str, named_by_path: str) -> FilePlan:
        """Add one file's documents to the plan. If the file is refused, the plan stays as it was."""
        plan = FilePlan()
        named = {document.annotator for document in documents if document.annotator}
        answers = self._by_key(documents, AuthorNames(self._options, format_name, named, named_by_path), plan)
        for document in answers.values():
            _check_limits(document)
        self._fitter.look_up_links(document for key, document in answers.items() if not key.by_machine)
        stated = details_stated(documents, format_name)
        novelties = {key: self._novelty(key, document, stated) for key, document in answers.items()}
        self._check_numbers(plan, novelties, format_name)
        _refuse_replacements(novelties)
        plan.answers = {key: document for key, document in answers.items() if novelties[key] != Novelty.SAME}
        plan.unchanged = sum(novelty != Novelty.NEW for novelty in novelties.values())
        by_people = {key: document for key, document in plan.answers.items() if not key.by_machine}
        new_labels = self._with_new_labels(list(by_people.values()))
        new_authors = self.new_authors | {key.author for key in by_people if not self.members[key.author]}
        if len(new_authors) > _MOST_NEW_AUTHORS:
            raise FormatError(f"one import may add at most {_MOST_NEW_AUTHORS} authors, and this has more")
        notes = Notes()
        self._detail_limits.add(self._details_needed(plan.answers, notes))
        plan.notes += notes.notes

        self.answers |= plan.answers
        self._details_stated |= dict.fromkeys(plan.answers, stated)
        self.new_labels = new_labels
        self.new_authors = new_authors
        for author, (_, source) in plan.numbers.items():
            if author in new_authors:
                self.numbered_by.setdefault(author, source)
        plan.credits = _credits(answers)
        return plan

    @cached_property
    def details(self) -> DetailPlan:
        """Read it once all the files are added, since a fuller answer may replace a planned one."""
        return self._details_needed(self.answers, Notes())

    def _details_needed(self, answers: dict[AnswerKey, Document], notes: Notes) -> DetailPlan:
        """Also notes the details that the project cannot hold."""
        needed = DetailPlan()
        for key, document in answers.items():
            if not key.by_machine:
                needed.add_answer(replace(document, spans=self._fitter.fitted(document.spans, notes)), self._fitter)
        described = {link for key, each in answers.items() if key.by_machine for link in each.entities}
        notes.leave_out("A machine's descriptions of entities", len(described))
        return needed

    def _by_key(
        self, documents: list[Document], author_names: AuthorNames, plan: FilePlan
    ) -> dict[AnswerKey, Document]:
        answers: dict[AnswerKey, Document] = {}
        left_out = Counter[str]()
        for document in documents:
            if document.status == UNLABELLED:
                continue
            by_machine = MACHINE in (self._options.made_by, document.meta.get("made_by"))
            if by_machine and document.status == SKIPPED:
                left_out["A machine's skips left out"] += 1
                continue
            if by_machine:
                author = author_names.as_written(document.annotator).name
            else:
                author_name = author_names.person(document.annotator)
                author = self._author(author_name.name)
                if author_name.numbered_by:
                    plan.numbers[author] = author_name
            if document.time and not document.answered_at:
                left_out["Times left out, since they are not written like 2024-03-14 10:30"] += 1
            ranges = self._matcher.ranges(document)
            by_page = spans_by_page(document, ranges)
            if cut := relation_count(document.spans) - sum(map(relation_count, by_page)):
                left_out["Relations left out, since a long text was cut into pages between their ends"] += cut
            for page_range, marked in zip(ranges, by_page, strict=True):
                spans = spans_asked_for(self._project, page_range, marked, left_out)
                if spans is None:
                    continue
                key = AnswerKey(author, page_range.page, by_machine)
                meta = document.meta | {"text_version": page_range.text_version}
                text = document.text[page_range.start : page_range.end]
                on_page = replace(document, text=text, spans=spans, seconds=document.seconds / len(ranges), meta=meta)
                earlier = answers.setdefault(key, on_page)
                if (earlier.spans, earlier.page_label) != (spans, on_page.page_label):
                    left_out["Answers left out for another by that person on the same text"] += 1
                if on_page.status != SKIPPED:
                    answers[key] = on_page
        plan.notes += [f"{what}: {count}" for what, count in left_out.items()]
        return answers

    def _author(self, name: str) -> str:
        """Return the same spelling for a person, however the files write their name."""
        if name not in self.members:
            self.members[name] = author_named(self._project, name)
        first = self._spellings.setdefault(name_key(name), name)
        member = self.members[first]
        if member and member.set_aside_at:
            raise FormatError(f"the work of {name} is set aside; bring it back under People first")
        return self._spellings.setdefault(member.pk, first) if member else first

    def _check_numbers(self, plan: FilePlan, novelties: dict[AnswerKey, Novelty], format_name: str) -> None:
        """Refuse a numbered annotator who may not be the person that already has that number."""
        with_changes = {
            key.author for key, novelty in novelties.items() if novelty not in (Novelty.SAME, Novelty.FULLER)
        }
        for author, (number, source) in plan.numbers.items():
            member = self.members[author]
            earlier = member.numbered_by if member else self.numbered_by.get(author, source)
            if not member:
                in_doubt = earlier != source
            elif earlier == source == FILE_NAMES:  # the team's own way of naming its files
                in_doubt = False
            else:
                in_doubt = author in with_changes or are_different_tools(earlier, source)
            if in_doubt:
                raise ambiguous_number_error(number, format_name)
            if member and author in with_changes:
                plan.notes.append(f"Taken for the {number} of earlier files; Who is who can name someone else")

    def _novelty(self, key: AnswerKey, document: Document, stated: frozenset[str]) -> Novelty:
        """Only the details that the file has `stated` are compared."""
        version = text_version_of(document)
        if key in self.answers:
            planned = replace(self.answers[key], spans=self._fitted(key, self.answers[key]))
            novelty = self._against([planned], key, document, stated & self._details_stated[key])
            return Novelty.FULLER if novelty == Novelty.SAME and stated > self._details_stated[key] else novelty
        if isinstance(key.page, NewPage):
            return Novelty.NEW
        if key.by_machine:
            saved = self._project.machine_answers.filter(page=key.page, machine=key.author)
            if not saved:
                return Novelty.NEW
            return self._against((_machine_document(each, version) for each in saved), key, document, stated)
        member = self.members[key.author]
        revisions = self._revisions(member, key.page)
        if not member or revisions is None:
            return Novelty.NEW
        if answer_id(self._project, member, key.page, document) in {each.client_id for each in revisions}:
            return Novelty.SAME
        return self._against(self._saved_documents(revisions, key.page, version), key, document, stated)

    def _against(
        self, earlier: Iterable[Document], key: AnswerKey, document: Document, fields: frozenset[str]
    ) -> Novelty:
        content = content_of(self._project, document)
        details = comparable_details(self._fitted(key, document), fields)
        novelty = Novelty.DIFFERENT
        for each in earlier:
            if content_of(self._project, each) == content:
                if document.status == SKIPPED or comparable_details(each.spans, fields) == details:
                    return Novelty.SAME
                novelty = Novelty.DIFFERENT_DETAILS
        return novelty

    def _fitted(self, key: AnswerKey, document: Document) -> list[Span]:
        return document.spans if key.by_machine else self._fitter.fitted(document.spans, Notes())

    def _revisions(self, member: Membership | None, page_id: int) -> list[Annotation] | None:
        """Return the member's saved revisions of the page, or None if they have neither answer nor draft."""
        if not member:
            return None
        draws = self._project.draws.filter(page=page_id).exclude(state=DrawState.WITHDRAWN)
        task = Task.objects.filter(draw__in=draws, annotator=member.user_id, trial=WORK).first()
        if not task:
            return None
        if task.draft is None and (not task.latest_id or task.state == TaskState.RELEASED):
            return None
        return list(task.annotations.all())

    @cached_property
    def _labels_by_id(self) -> dict[int, Label]:
        return Label.with_deleted.filter(project=self._project).in_bulk()

    def _saved_documents(self, revisions: list[Annotation], page_id: int, version: int) -> Iterator[Document]:
        """As an export of that version of the text would have them, but without the text."""
        labels = self._labels_by_id
        for saved in revisions:
            rows = list(saved.spans.all())
            if rows and saved.text_version != version:
                regions = {pk for pk, label in labels.items() if label.region}
                carry_rows(rows, carrier(page_id, saved.text_version, version), regions)
            spans = [named_span(row, labels) for row in distinct(rows)]
            page_label = labels[saved.label_id].name if saved.label_id else ""
            yield Document("", spans, status=saved.status, page_label=page_label)

    def _with_new_labels(self, documents: list[Document]) -> dict[str, tuple[str, bool]]:
        used = [(each.page_label, False) for each in documents if each.page_label and each.status != SKIPPED]
        used += [(span.label, span.region) for each in documents for span in each.spans]
        new = dict(self.new_labels)
        for typed, region in dict.fromkeys(used):
            name = label_name(self._project, typed)
            if name_key(name) not in self._labels:
                new.setdefault(name_key(name), (name, region))
        if len(self._labels) + len(new) > MAX_LABELS:
            own = [name for key, (name, _) in new.items() if key not in self.new_labels]
            raise FormatError(
                f"it would add {counted(len(own), 'label')} ({first_few(own)}), "
                f"and a project may have at most {MAX_LABELS}"
            )
        return new


def _refuse_replacements(novelties: dict[AnswerKey, Novelty]) -> None:
    for key, novelty in novelties.items():
        if novelty == Novelty.DIFFERENT:
            raise FormatError(
                f"{key.author} already has a different answer, or a draft, for one of its texts. If this file is "
                "someone else's work, name its annotator; if only its labels' names differ, rename them in Settings"
            )
        if novelty == Novelty.DIFFERENT_DETAILS:
            raise FormatError(
                f"{key.author} already has the same spans on one of its texts, with other links, attributes or "
                "relations. If this file is someone else's work, name its annotator; if it replaces an earlier "
                "import, undo that one under Activity"
            )


def _check_limits(document: Document) -> None:
    if len(document.spans) > MOST_SPANS:
        raise FormatError(f"an answer has {len(document.spans):,} spans on one page, and the limit is {MOST_SPANS:,}")
    most = max((len(span.relations) for span in document.spans), default=0)
    if most > MOST_RELATIONS:
        raise FormatError(f"{most:,} relations start from one span, and the limit is {MOST_RELATIONS:,}")
    longest = max(len(text) for text in [document.comment, *(span.note for span in document.spans)])
    if longest > LONGEST_COMMENT:
        raise FormatError(f"a comment or a note has {longest:,} characters, and the limit is {LONGEST_COMMENT:,}")


def _credits(answers: dict[AnswerKey, Document]) -> list[str]:
    people = sorted({key.author for key in answers if not key.by_machine})
    machines = sorted({key.author for key in answers if key.by_machine})
    credits = [f"The work of {', '.join(people)}"] if people else []
    if machines:
        credits.append(f"A machine's output, kept apart as {', '.join(machines)}")
    return credits


def answer_id(project: Project, author: Membership, page_id: int, document: Document) -> uuid.UUID:
    """An id that is the same whenever the same file is imported, even if its labels were renamed since."""
    content = content_of(project, document)
    if details := comparable_details(document.spans):
        content += (details,)
    return uuid.uuid5(uuid.NAMESPACE_OID, repr((author.pk, page_id, content)))


def content_of(project: Project, document: Document) -> AnswerContent:
    """Return what an answer says, in a form that can be compared.

    Notes and details are left out, since some formats drop them. Stored ids are made from this form, so it
    must not change.
    """
    if document.status == SKIPPED:
        return (SKIPPED,)
    typed = {document.page_label, *(span.label for span in document.spans)}
    names = {label: label and label_name(project, label).casefold() for label in typed}
    spans = sorted((span.start, span.end, names[span.label]) for span in document.spans)
    return document.status, names[document.page_label], spans


def text_version_of(planned: Document) -> int:
    """The version of its page's text that a planned answer refers to."""
    return int(planned.meta["text_version"])


def _machine_document(saved: MachineAnswer, version: int) -> Document:
    return Document("", machine_spans(saved, version), page_label=saved.label)
