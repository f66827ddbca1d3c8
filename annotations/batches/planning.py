"""Planning a batch: who gets which page. The same request always gives the same plan."""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from annotations.batches.choosing import ChosenPages, PageFilter, by_filter, by_ids, by_list
from annotations.batches.reserving import free_pages, reserving_batches, spare_count
from annotations.batches.spreading import Need, evenly_placed, spread
from annotations.models import (
    CAN_LABEL,
    SERVED,
    BatchSource,
    BatchState,
    Feedback,
    Participant,
    Project,
    Role,
    TaskState,
    has_had_feedback,
)
from annotations.practice.attempts import barred_people
from annotations.practice.known_answers import known_pages
from api_base.refusals import Refusal

MAX_PAGES = 10_000


@dataclass(frozen=True)
class BatchRequest:
    name: str
    source: BatchSource
    people: list[int]  # members' ids
    pages: int | None = None  # how many; by default, all that the filter matches or whose answers are known
    filter: PageFilter = field(default_factory=PageFilter)
    list_text: str = ""
    page_ids: list[int] = field(default_factory=list)
    overlap_share: float = 0
    annotators_per_overlap: int = 2
    known_share: float = 0  # of each person's pages, added as checks
    due: date | None = None
    pass_mark: float | None = None
    for_newcomers: bool = False
    search: str = ""  # the search that found `page_ids`

    @property
    def reason(self) -> str:
        """Why its pages were chosen, as recorded with their draws."""
        return str(self.filter) if self.source == BatchSource.FILTER else self.search


@dataclass
class Plan:
    people: dict[int, str]  # by user id
    pages: list[tuple[int | None, list[int]]]  # each item, or None if the mix will choose it, with its people
    checks: dict[int, list[int]]  # each person's known-answer pages
    notes: list[str]


def labellers(project: Project, member_ids: Collection[int]) -> dict[int, str]:
    """Usernames by user id. It refuses any member who cannot label."""
    able = project.memberships.filter(CAN_LABEL, pk__in=member_ids)
    people = dict(able.order_by("user__username").values_list("user", "user__username"))
    if len(people) < len(set(member_ids)):
        raise Refusal("Choose only annotators and admins of this project who are active and can sign in.")
    return people


def who_has_had(project: Project, page_ids: Collection[int]) -> dict[int, set[int]]:
    """By page: those who have answered it, hold it, are to get it, or have seen others' answers to it."""
    had = defaultdict(set)
    for rows in (
        project.tasks.exclude(state=TaskState.RELEASED).values_list("draw__item", "annotator"),
        project.openings.exclude(assignee=None).values_list("draw__item", "assignee"),
        Feedback.objects.filter(draw__project=project).values_list("draw__item", "user"),
    ):
        for page, user in rows.filter(draw__item__in=page_ids):
            had[page].add(user)
    return had


def plan_batch(project: Project, request: BatchRequest) -> Plan:
    people = labellers(project, request.people)
    if request.source == BatchSource.PRACTICE:
        return _plan_practice(project, request, people)
    if not people:
        raise Refusal("Choose at least one person.")
    if request.pass_mark is not None or request.for_newcomers:
        raise Refusal("Only a practice batch has a pass mark, or is given to newcomers.")
    if request.overlap_share and request.annotators_per_overlap > len(people):
        raise Refusal(f"Overlap needs {request.annotators_per_overlap} people. Choose more, or set it to 0.")

    notes: list[str] = []
    pages: list[int | None]
    had: dict[int, set[int]] = {}
    if request.source == BatchSource.MIX:
        pages = [None] * _pages_from_mix(project, request, notes)
    else:
        chosen = _chosen(project, request)
        notes += chosen.notes
        had = who_has_had(project, chosen.pages)
        new_to_someone = [page for page in chosen.pages if not had[page] >= people.keys()]
        _note(notes, len(chosen.pages) - len(new_to_someone), "Left out, because all these people have had them")
        pages = [*_without_reserved(project, request, new_to_someone, notes)]
        already_given = [page for page in pages if page and had[page]]
        _note(notes, len(already_given), "Already with someone, who will not get them again")
    if not pages:
        raise Refusal(" ".join(["The batch would have no pages.", *notes]))

    overlapped = _overlapped_places(project, request, len(pages))
    needs = [
        Need(request.annotators_per_overlap if place in overlapped else 1, had.get(page or 0, ()))
        for place, page in enumerate(pages)
    ]
    teams = spread(needs, list(people))
    short = sum(len(team) < need.people for team, need in zip(teams, needs, strict=True))
    _note(notes, short, "With fewer annotators than asked, because the others have had them")
    plan = Plan(people, list(zip(pages, teams, strict=True)), checks={}, notes=notes)
    if request.due and request.due < date.today():
        notes.append("Its due date has passed.")
    notes += _practice_notes(project, people)
    _note_downloads(project, plan)
    if request.known_share:
        _add_checks(project, plan, request.known_share)
    return plan


def _overlapped_places(project: Project, request: BatchRequest, page_count: int) -> set[int]:
    """Which of the batch's pages go to several people."""
    count = round(request.overlap_share * page_count)
    if request.source == BatchSource.LIST:  # a list may have a pattern, which even steps could follow
        return set(random.Random(project.seed).sample(range(page_count), count))
    return evenly_placed(count, page_count)  # so that agreement can be measured early


def _note(notes: list[str], pages: int, what: str) -> None:
    if pages:
        notes.append(f"{what}: {_pages(pages)}.")


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"


def _pages_from_mix(project: Project, request: BatchRequest, notes: list[str]) -> int:
    if not request.pages:
        raise Refusal("Say how many pages the mix should choose.")
    spare = spare_count(project)
    if spare < request.pages:
        others = _reserving_names(project)
        kept = f" and are not kept for {others}" if others else ""
        notes.append(f"Pages that have not yet been handed out{kept}: only {spare:,}.")
    return min(spare, request.pages)


def _reserving_names(project: Project) -> str:
    return " and ".join(f"“{name}”" for name in reserving_batches(project))


def _without_reserved(project: Project, request: BatchRequest, pages: list[int], notes: list[str]) -> list[int]:
    """Leave enough free pages for earlier batches from the mix. A list gets all its pages, or is refused."""
    others = _reserving_names(project)
    if not others:
        return pages
    free = set(free_pages(project).filter(item__in=pages).values_list("item", flat=True))
    free_in_order = [page for page in pages if page in free]
    reserved = set(free_in_order[spare_count(project) :])
    if reserved and request.source == BatchSource.LIST:
        raise Refusal(
            f"These pages would leave {others} short by {_pages(len(reserved))}. "
            "Add books to the project, or close the earlier batch first."
        )
    _note(notes, len(reserved), f"Left out, because they are kept for {others}")
    return [page for page in pages if page not in reserved]


def _note_downloads(project: Project, plan: Plan) -> None:
    """Someone who has downloaded a page's answers may still be given it."""
    for person, name in plan.people.items():
        theirs = [page for page, team in plan.pages if page and person in team]
        informed = project.draws.filter(SERVED, has_had_feedback(person, draw="pk"), item__in=theirs).count()
        _note(plan.notes, informed, f"Not counted in agreement, because {name} has downloaded their answers")


def _practice_notes(project: Project, people: dict[int, str]) -> list[str]:
    """Notes on the people who have not passed a practice that has a pass mark."""
    gates = project.batches.filter(pass_mark__isnull=False).exclude(state=BatchState.CLOSED)
    if not gates.exists():
        return []
    enrolled = Participant.objects.filter(batch__in=gates).values("user")
    not_enrolled = project.memberships.filter(role=Role.ANNOTATOR).exclude(user__in=enrolled)
    groups = {
        "These people have not passed their practice, and get no pages until they do": barred_people(project),
        "These people have not been given the practice": set(not_enrolled.values_list("user", flat=True)),
    }
    notes = []
    for what, users in groups.items():
        if names := [name for person, name in people.items() if person in users]:
            notes.append(f"{what}: {', '.join(names)}.")
    return notes


def _chosen(project: Project, request: BatchRequest) -> ChosenPages:
    if request.source == BatchSource.FILTER:
        return by_filter(project, request.filter, request.pages or MAX_PAGES)
    if request.page_ids:
        return by_ids(project, request.page_ids)
    return by_list(project, request.list_text, MAX_PAGES)


def _plan_practice(project: Project, request: BatchRequest, people: dict[int, str]) -> Plan:
    if not (people or request.for_newcomers):
        raise Refusal("Choose at least one person, or give the practice to newcomers.")
    known = known_pages(project)
    if not known:
        raise Refusal("Practice needs known answers. Open a labelled page under Adjudication, and mark it as one.")
    notes = [f"Known answers: only {len(known):,}."] if len(known) < (request.pages or 0) else []
    had = who_has_had(project, known[: request.pages]).values()
    if familiar := [name for person, name in people.items() if any(person in each for each in had)]:
        notes.append(f"These people have met some of the pages before: {', '.join(familiar)}.")
    if people and request.pass_mark is not None:
        notes.append("Everyone chosen will get no other page until they pass.")
    pages = [(page, list(people)) for page in known[: request.pages]]
    return Plan(people, list(pages), checks={}, notes=notes)


def _add_checks(project: Project, plan: Plan, share: float) -> None:
    in_batch = {page for page, _ in plan.pages}
    known = [page for page in reversed(known_pages(project)) if page not in in_batch]  # practice uses the first
    had = who_has_had(project, known)
    short = []
    for person, name in plan.people.items():
        own = sum(person in team for _, team in plan.pages)
        wanted = max(1, round(share * own)) if own else 0
        plan.checks[person] = [page for page in known if person not in had[page]][:wanted]
        if len(plan.checks[person]) < wanted:
            short.append(f"{name} gets {len(plan.checks[person])} of {wanted}")
    if short:
        plan.notes.append(f"Too few known answers are new to some people: {', '.join(short)}.")
