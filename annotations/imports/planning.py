"""What an import would add. A file joins the plan whole or is refused, and nothing here writes."""

import uuid
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from annotations.core.limits import LONGEST_COMMENT, MOST_SPANS
from annotations.imports.author_names import (
    FILE_NAMES,
    AuthorName,
    AuthorNames,
    ambiguous_number_error,
    are_different_tools,
)
from annotations.imports.imported_answers import author_named
from annotations.imports.options import Options
from annotations.imports.page_matching import NewPage, PageMatcher, spans_by_place
from annotations.labels.actions import MAX_LABELS, label_name, labels_by_name
from annotations.models import WORK, Annotation, DrawState, MachineAnswer, Membership, Project, Status, Task, TaskState
from corpus.naming import name_key
from formats.annotated.documents import MACHINE, SKIPPED, UNLABELLED, Document
from formats.errors import FormatError
from formats.messages import counted, first_few

_MOST_NEW_AUTHORS = 500

Content = tuple[object, ...]


class AnswerKey(NamedTuple):
    """The place of one answer."""

    author: str
    page: int | NewPage
    by_machine: bool


class Novelty(Enum):
    """Of an answer, beside what is here or planned in its slot."""

    NEW = auto()
    SAME = auto()
    DIFFERENT = auto()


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
        self._spellings: dict[object, str] = {}
        self.members: dict[str, Membership | None] = {}  # by author; None for someone who is not here yet
        self.answers: dict[AnswerKey, Document] = {}
        self.new_labels: dict[str, tuple[str, bool]] = {}  # by `name_key`: the name, and whether it is of whole lines
        self.new_authors: set[str] = set()
        self.numbered_by: dict[str, str] = {}  # by author, for those whose name is a number

    def add(self, documents: list[Document], format_name: str, named_by_path: str) -> FilePlan:
        """One file's documents. If it raises, the plan is as it was."""
        plan = FilePlan()
        named = {document.annotator for document in documents if document.annotator}
        answers = self._by_key(documents, AuthorNames(self._options, format_name, named, named_by_path), plan)
        for document in answers.values():
            _check_limits(document)
        novelties = {answer_key: self._novelty(answer_key, document) for answer_key, document in answers.items()}
        self._check_numbers(plan, novelties, format_name)
        _refuse_replacements(novelties)
        plan.answers = {
            answer_key: document for answer_key, document in answers.items() if novelties[answer_key] == Novelty.NEW
        }
        plan.unchanged = len(answers) - len(plan.answers)
        by_people = {answer_key: document for answer_key, document in plan.answers.items() if not answer_key.by_machine}
        new_labels = self._with_new_labels(list(by_people.values()))
        new_authors = self.new_authors | {
            answer_key.author for answer_key in by_people if not self.members[answer_key.author]
        }
        if len(new_authors) > _MOST_NEW_AUTHORS:
            raise FormatError(f"one import may add at most {_MOST_NEW_AUTHORS} authors, and this has more")

        self.answers |= plan.answers
        self.new_labels = new_labels
        self.new_authors = new_authors
        for author, (_, source) in plan.numbers.items():
            if author in new_authors:
                self.numbered_by.setdefault(author, source)
        plan.credits = _credits(answers)
        return plan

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
            places = self._matcher.places(document)
            for place, spans in zip(places, spans_by_place(document, places), strict=True):
                answer_key = AnswerKey(author, place.page, by_machine)
                on_page = replace(document, spans=spans, seconds=document.seconds / len(places))
                earlier = answers.setdefault(answer_key, on_page)
                if (earlier.spans, earlier.page_label) != (spans, on_page.page_label):
                    left_out["Answers left out for another by that person on the same text"] += 1
                if on_page.status != SKIPPED:
                    answers[answer_key] = on_page
        plan.notes += [f"{what}: {count}" for what, count in left_out.items()]
        return answers

    def _author(self, name: str) -> str:
        """One spelling for each person, however the files write their name."""
        if name not in self.members:
            self.members[name] = author_named(self._project, name)
        first = self._spellings.setdefault(name_key(name), name)
        member = self.members[first]
        return self._spellings.setdefault(member.pk, first) if member else first

    def _check_numbers(self, plan: FilePlan, novelties: dict[AnswerKey, Novelty], format_name: str) -> None:
        """Asks before a number is taken for a person who came with another import, or from another tool."""
        with_news = {answer_key.author for answer_key, novelty in novelties.items() if novelty != Novelty.SAME}
        for author, (number, source) in plan.numbers.items():
            member = self.members[author]
            earlier = member.numbered_by if member else self.numbered_by.get(author, source)
            if not member:
                in_doubt = earlier != source
            elif earlier == source == FILE_NAMES:  # the team's own way of naming its files
                in_doubt = False
            else:
                in_doubt = author in with_news or are_different_tools(earlier, source)
            if in_doubt:
                raise ambiguous_number_error(number, format_name)
            if member and author in with_news:
                plan.notes.append(f"Taken for the {number} of earlier files; Who is who can name someone else")

    def _novelty(self, answer_key: AnswerKey, document: Document) -> Novelty:
        content = content_of(self._project, document)
        if answer_key in self.answers:
            same = content_of(self._project, self.answers[answer_key]) == content
        elif isinstance(answer_key.page, NewPage):
            return Novelty.NEW
        elif answer_key.by_machine:
            saved = self._project.machine_answers.filter(page=answer_key.page, machine=answer_key.author)
            if not saved:
                return Novelty.NEW
            same = any(_machine_content(each) == content for each in saved)
        else:
            revisions = self._revisions(self.members[answer_key.author], answer_key.page)
            if revisions is None:
                return Novelty.NEW
            same = any(self._is_same(each, answer_key.author, answer_key.page, content) for each in revisions)
        return Novelty.SAME if same else Novelty.DIFFERENT

    def _revisions(self, member: Membership | None, page_id: int) -> list[Annotation] | None:
        """None if they have no work on the page."""
        if not member:
            return None
        draws = self._project.draws.filter(page=page_id).exclude(state=DrawState.WITHDRAWN)
        task = Task.objects.filter(draw__in=draws, annotator=member.user_id, trial=WORK).first()
        if not task:
            return None
        if task.draft is None and (not task.latest_id or task.state == TaskState.RELEASED):
            return None
        return list(task.annotations.all())

    def _is_same(self, saved: Annotation, author: str, page_id: int, content: Content) -> bool:
        member = self.members[author]
        assert member
        return saved.client_id == answer_id(member, page_id, content) or _saved_content(saved) == content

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
    for answer_key, novelty in novelties.items():
        if novelty == Novelty.DIFFERENT:
            raise FormatError(
                f"{answer_key.author} already has a different answer, or a draft, for one of its texts. If this file is "
                "someone else's work, name its annotator; if only its labels' names differ, rename them in Settings"
            )


def _check_limits(document: Document) -> None:
    if len(document.spans) > MOST_SPANS:
        raise FormatError(f"an answer has {len(document.spans):,} spans on one page, and the limit is {MOST_SPANS:,}")
    longest = max(len(text) for text in [document.comment, *(span.note for span in document.spans)])
    if longest > LONGEST_COMMENT:
        raise FormatError(f"a comment or a note has {longest:,} characters, and the limit is {LONGEST_COMMENT:,}")


def _credits(answers: dict[AnswerKey, Document]) -> list[str]:
    people = sorted({answer_key.author for answer_key in answers if not answer_key.by_machine})
    machines = sorted({answer_key.author for answer_key in answers if answer_key.by_machine})
    credits = [f"The work of {', '.join(people)}"] if people else []
    if machines:
        credits.append(f"A machine's output, kept apart as {', '.join(machines)}")
    return credits


def answer_id(author: Membership, page_id: int, content: Content) -> uuid.UUID:
    """The same for the same file, whatever has since become of its labels."""
    return uuid.uuid5(uuid.NAMESPACE_OID, repr((author.pk, page_id, content)))


def content_of(project: Project, document: Document) -> Content:
    """Without notes, which some formats drop on the way out. Stored ids rest on this form, so it cannot change."""
    if document.status == SKIPPED:
        return (SKIPPED,)
    typed = {document.page_label, *(span.label for span in document.spans)}
    names = {label: label and label_name(project, label).casefold() for label in typed}
    spans = sorted((span.start, span.end, names[span.label]) for span in document.spans)
    return document.status, names[document.page_label], spans


def _saved_content(saved: Annotation) -> Content:
    if saved.status == Status.SKIPPED:
        return (SKIPPED,)
    rows = saved.spans.values_list("start", "end", "label__name")
    spans = sorted({(start, end, label.casefold()) for start, end, label in rows})
    return saved.status, saved.label.name.casefold() if saved.label else "", spans


def _machine_content(saved: MachineAnswer) -> Content:
    spans = sorted((start, end, label.casefold()) for start, end, label in saved.spans)
    return Status.LABELLED, saved.label.casefold(), spans
