"""A batch's plan as an admin previews it."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from annotations.batches.planning import Plan
from annotations.batches.timing import seconds_per_page
from annotations.models import WORK, Project
from corpus.replies import PageInfo, page_info

_PAGES_SHOWN = 8


@dataclass
class Share:
    name: str
    pages: int
    shared: int  # how many of those someone else gets too
    known_answers: int  # in addition to their pages
    seconds: float | None  # at their own pace so far, or else the project's


@dataclass
class SharedPages:
    first: str
    second: str
    pages: int


@dataclass
class BatchPlan:
    pages: int
    overlapped: int
    people: list[Share]
    pairs: list[SharedPages]
    notes: list[str]
    first_pages: list[PageInfo]  # none if the mix will choose them


def summarise_plan(project: Project, plan: Plan, practice: bool) -> BatchPlan:
    overlaps = []  # for each page that goes to several people, their names
    if not practice:
        overlaps = [sorted(plan.people[person] for person in team) for _, team in plan.pages if len(team) > 1]
    times = seconds_per_page(project, project.tasks.filter(trial=WORK))
    shares = []
    for person, name in plan.people.items():
        pages = sum(person in team for _, team in plan.pages)
        shared = sum(name in team for team in overlaps)
        checks = len(plan.checks.get(person, []))
        pace = times.get(person) or times[None]
        seconds = pace.mean * (pages + checks) if pace else None
        shares.append(Share(name, pages, shared, checks, seconds))
    pairs = Counter(pair for team in overlaps for pair in combinations(team, 2))
    first = [page for page, _ in plan.pages[:_PAGES_SHOWN] if page]
    pooled = project.pool.filter(item__in=first).select_related("page__book")
    pages_by_id = {each.item: each.page for each in pooled}
    return BatchPlan(
        pages=len(plan.pages),
        overlapped=len(overlaps),
        people=shares,
        pairs=[SharedPages(*pair, count) for pair, count in sorted(pairs.items())],
        notes=plan.notes,
        first_pages=[page_info(pages_by_id[page]) for page in first],
    )
