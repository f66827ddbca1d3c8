"""Offering pages that have only been skipped to one more person."""

from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, QuerySet

from annotations.batches.actions import neutral_batch_name, start_planned_batch
from annotations.batches.planning import MAX_PAGES, BatchRequest, Plan, labellers, who_has_had
from annotations.batches.spreading import Need, spread
from annotations.core.locking import locked
from annotations.models import CAN_LABEL, HELD, WORK, BatchSource, Draw, Opening, Project, Role, Task, TaskState
from annotations.practice.attempts import barred_people


@dataclass
class Offered:
    pages: int
    seen_by_all: int  # skipped pages that everyone has seen; the open queue keeps them for a newcomer
    batch: str | None  # the name of the batch made for them, where people get no pages from the open queue
    people: list[str]  # of that batch


def offer_skipped_pages(project: Project) -> Offered:
    with locked(project) as project:
        draws = dict(_only_skipped(project).order_by("rank").values_list("item", "pk")[:MAX_PAGES])
        members = project.memberships.filter(CAN_LABEL)
        people = labellers(project, members.values_list("pk", flat=True))
        had = who_has_had(project, draws)
        takers = {page: people.keys() - had[page] for page in draws if people.keys() - had[page]}
        seen_by_all = len(draws) - len(takers)
        if not project.batches_only:
            Draw.objects.filter(pk__in=draws.values()).update(wanted=F("wanted") + 1)
            Opening.objects.bulk_create(Opening(project=project, draw_id=draw) for draw in draws.values())
            return Offered(len(draws), seen_by_all, batch=None, people=[])
        if not takers:
            return Offered(0, seen_by_all, batch=None, people=[])
        annotators = set(members.filter(role=Role.ANNOTATOR).values_list("user", flat=True))
        plan = _plan(people, takers, preferred=annotators - barred_people(project))
        request = BatchRequest(neutral_batch_name(project), BatchSource.LIST, people=[])
        batch = start_planned_batch(project, request, plan)
        return Offered(len(takers), seen_by_all, batch.name, list(plan.people.values()))


def _only_skipped(project: Project) -> QuerySet[Draw]:
    """The draws that have been skipped and never labelled, and that nobody holds or is waiting to get."""
    tasks = Task.objects.filter(draw=OuterRef("pk"), trial=WORK)
    openings = Opening.objects.filter(draw=OuterRef("pk"), trial=WORK)
    if project.batches_only:
        openings = openings.exclude(batch=None)
    return project.draws.filter(
        Exists(project.pool.filter(item=OuterRef("item"))),
        Exists(tasks.filter(state=TaskState.SKIPPED)),
        ~Exists(tasks.filter(state__in=[TaskState.LABELLED, *HELD])),
        ~Exists(openings),
    )


def _plan(people: dict[int, str], takers: dict[int, set[int]], preferred: set[int]) -> Plan:
    """`takers` has the people who could get each page. It goes to a preferred one, if there is any."""
    needs = [Need(1, barred=people.keys() - ((able & preferred) or able)) for able in takers.values()]
    teams = spread(needs, list(people))
    chosen = {person for team in teams for person in team}
    names = {person: name for person, name in people.items() if person in chosen}
    return Plan(names, list(zip(takers, teams, strict=True)), checks={}, notes=[])
