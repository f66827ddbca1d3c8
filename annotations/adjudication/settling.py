"""Deciding many disputed pages at once, and taking that back."""

from collections.abc import Callable, Collection

from django.contrib.auth.models import User
from django.db.models import F, OuterRef, Subquery
from more_itertools import chunked

from annotations.adjudication.cases import Case, CaseStatus, cases, contested_draws
from annotations.adjudication.gold import DecidedAnswer, DecidedSpan, save_gold
from annotations.core.contents import Content
from annotations.core.locking import locked, refuse_while_releasing
from annotations.core.signals import answer_saved, notify
from annotations.core.snapshot import Snapshot
from annotations.core.span_rows import stored_details
from annotations.models import Decision, Gold, GoldMethod, GoldSpan, Membership, Project
from formats.annotated.relations import without_loose_relations
from formats.messages import counted
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone, taken_back

_PAGES_PER_TRANSACTION = 100  # so that people can go on labelling


def settle_by_majority(project: Project, by: User) -> int:
    """Decide the disputed pages on which every dispute has a majority. Returns how many."""
    return _settle(project, by, GoldMethod.MAJORITY, Case.by_majority, "by majority")


def settle_as(project: Project, by: User, member: Membership) -> int:
    """Take one person's answer as the gold of every disputed page that they answered. Returns how many.

    An answer that was sent back to them is not taken.
    """

    def theirs(case: Case) -> Content | None:
        accepted = (each for each in case.answers if not each.sent_back_at)
        return next((each.content for each in accepted if each.annotator_id == member.user_id), None)

    name = Snapshot.of(project).author_name(member.user.username)
    return _settle(project, by, GoldMethod.ONE_PERSON, theirs, f"with the answers of {name}")


def _settle(project: Project, by: User, method: str, answer_to: Callable[[Case], Content | None], how: str) -> int:
    operation = record(project.job_subject, "settle", "", by)
    settled = 0
    for some in chunked(contested_draws(project), _PAGES_PER_TRANSACTION):
        with locked(project) as project:
            snapshot = Snapshot.of(project)
            golds = [
                save_gold(snapshot, by, case, _as_decided(snapshot, case, answer), method)
                for case in cases(snapshot, some)
                if case.status == CaseStatus.DISPUTED and (answer := answer_to(case))
            ]
            if golds:
                settled += len(golds)
                operation.add_step("pages_settled", project_id=project.pk, gold_ids=[gold.pk for gold in golds])
                operation.summarise(f"Settled {counted(settled, 'page')} {how}.")
    notify(answer_saved, project)
    return settled


def settle_as_curated(
    project: Project, by: User, curator: Membership, seen: Collection[Membership], operation: Operation
) -> None:
    """Decide disputed pages with a curator's imported answers, as a step of that import.

    A page is left alone if it has an answer by someone whom the curator has not `seen`.
    """
    user_ids = {member.user_id for member in seen}
    for some in chunked(contested_draws(project), _PAGES_PER_TRANSACTION):
        with locked(project) as project:
            snapshot = Snapshot.of(project)
            gold_ids = []
            for case in cases(snapshot, some):
                answers = {each.annotator_id: each.content for each in case.answers}
                if case.status == CaseStatus.DISPUTED and curator.user_id in answers and answers.keys() <= user_ids:
                    decided_answer = _as_decided(snapshot, case, answers[curator.user_id])
                    gold_ids.append(save_gold(snapshot, by, case, decided_answer, GoldMethod.ONE_PERSON).pk)
            if gold_ids:
                operation.add_step("pages_settled", project_id=project.pk, gold_ids=gold_ids)
    notify(answer_saved, project)


def _as_decided(snapshot: Snapshot, case: Case, answer: Content) -> DecidedAnswer:
    """Nobody has looked at the page, so spans whose words have changed stay marked."""
    changed = {span.place for span in case.changed_spans}
    on_words = [span for span in answer.spans if span.start < span.end]  # none is, if the page has lost all its text
    spans = tuple(
        DecidedSpan(
            span.start,
            span.end,
            snapshot.label_ids[span.label],
            text_changed=span.place in changed,
            **stored_details(span, snapshot.label_ids),
        )
        for span in without_loose_relations(on_words)
    )
    return DecidedAnswer(case.basis, None, snapshot.label_ids.get(answer.label), spans, value=answer.value)


def undo_settling(project_id: int, gold_ids: list[int]) -> Undone:
    """Delete the gold answers of a bulk decision. A page that has been decided again since keeps that decision."""
    with locked(Project(pk=project_id)) as project:
        refuse_while_releasing(project)
        draws = project.draws.filter(gold__in=gold_ids)
        current = list(draws.values_list("gold", flat=True))
        # A page that was sent back may have an earlier gold, which applies again.
        replaced = Gold.objects.filter(draw=OuterRef("pk"), pk__lt=OuterRef("gold"))
        draws.update(gold=Subquery(replaced.order_by("-pk").values("pk")[:1]))
        GoldSpan.objects.filter(gold__in=current).delete()
        Decision.objects.filter(gold__in=current).delete()
        Gold.objects.filter(pk__in=current).delete()
        Project.objects.filter(pk=project.pk).update(answer_count=F("answer_count") + len(current))
        project.refresh_from_db()
        notify(answer_saved, project)
    return taken_back("decision", len(current))
