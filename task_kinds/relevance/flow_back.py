"""Judgments of "not poetry" become page labels, from which the finder learns."""

import uuid
from collections import defaultdict
from dataclasses import dataclass

from django.contrib.auth.models import User

from annotations.answers.saving import Answer
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import has_positive_pages
from annotations.imports.imported_answers import ImportedAnswer, save_imported_answers
from annotations.models import Label, Project, Status
from api_base.refusals import Refusal
from formats.messages import counted
from operations.recording import record
from poems.models import PoemPart
from task_kinds.relevance.grades import judged_candidates
from task_kinds.relevance.templates import GRADES

_NOT_POETRY = "NOT-POETRY"


@dataclass
class FlowBackResult:
    pages: int
    answers: int  # those that are new to the page project
    pages_with_other_verse: int  # left out, as are pages on which judges differ
    strangers: list[str]  # judges who are not members of the page project, or whose work there is set aside


def flow_back(project: Project, label: Label, by: User) -> FlowBackResult:
    """Save each judgment as its judge's answer in the label's project, unless they have one there.

    Only judgments that nobody disputes are taken. They would inflate agreement, so they are marked as not blind.
    """
    target = label.project
    snapshot = Snapshot.of(project)
    if not has_positive_pages(target) or label.positive or label.archived:
        raise Refusal("Choose a label that is in use in a page project, and does not count as positive.")
    rejected, with_other_verse = _rejections(snapshot)
    if not project.whole_pages:
        poem_parts = PoemPart.objects.filter(page__in=rejected).values_list("page", "lines")
        with_other_verse |= {page for page, lines in poem_parts if not rejected[page].issuperset(lines)}
    pages = set(target.pool.filter(page__in=rejected.keys() - with_other_verse).values_list("page", flat=True))
    judgments = snapshot.answers().filter(task__draw__page__in=pages, label__name=_NOT_POETRY)
    authors = sorted(set(judgments.values_list("task__annotator", "task__annotator__username", "task__draw__page")))
    members = {member.user_id: member for member in target.memberships.filter(set_aside_at=None)}
    comment = f"Judged not to be poetry in “{project}”."
    answers = (
        ImportedAnswer(
            members[user],
            page,
            Answer(uuid.uuid4(), task=0, base_revision=0, status=Status.LABELLED, label=label.pk, comment=comment),
            {"after_feedback": True},
        )
        for user, _, page in authors
        if user in members
    )
    operation = record(target.job_subject, "flow_back", f"Took in judgments from “{project}”.", by)
    added = save_imported_answers(target, answers, operation)
    operation.summarise(f"Took in {counted(added, 'judgment')} from “{project}”, as the label {label.name}.")
    strangers = sorted({name for user, name, _ in authors if user not in members})
    return FlowBackResult(len(pages), added, len(rejected.keys() & with_other_verse), strangers)


def _rejections(snapshot: Snapshot) -> tuple[dict[int, set[int]], set[int]]:
    """Return each page's lines that are settled as not poetry, and the pages that have any other passage."""
    rejected: dict[int, set[int]] = defaultdict(set)
    with_other_verse: set[int] = set()
    for judged in judged_candidates(snapshot):
        candidate = judged.candidate
        if judged.adjudicated == GRADES[_NOT_POETRY]:
            rejected[candidate.passage.page_id].update(candidate.passage.lines)
        else:
            with_other_verse.add(candidate.passage.page_id)
    return rejected, with_other_verse
