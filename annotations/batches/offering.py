"""Giving items to one more person each, in a project whose people get nothing from the open queue."""

from collections.abc import Collection

from annotations.batches.actions import neutral_batch_name, start_planned_batch
from annotations.batches.planning import BatchRequest, Plan, labellers, who_has_had
from annotations.batches.spreading import Need, spread
from annotations.models import CAN_LABEL, Batch, BatchSource, Project, Role
from annotations.practice.attempts import barred_people


def possible_takers(project: Project, items: Collection[int]) -> dict[int, set[int]]:
    """By item, the users who can label and have not had it. An item that all have had is left out."""
    people = set(project.memberships.filter(CAN_LABEL).values_list("user", flat=True))
    had = who_has_had(project, items)
    return {item: people - had[item] for item in items if people - had[item]}


def offer_in_a_batch(project: Project, items: Collection[int]) -> Batch | None:
    """None if everyone has had them all. Needs the project's lock."""
    takers = possible_takers(project, items)
    if not takers:
        return None
    members = project.memberships.filter(CAN_LABEL)
    people = labellers(project, members.values_list("pk", flat=True))
    annotators = set(members.filter(role=Role.ANNOTATOR).values_list("user", flat=True))
    plan = _plan(people, takers, preferred=annotators - barred_people(project))
    request = BatchRequest(neutral_batch_name(project), BatchSource.LIST, people=[])
    return start_planned_batch(project, request, plan)


def _plan(people: dict[int, str], takers: dict[int, set[int]], preferred: set[int]) -> Plan:
    """`takers` has the people who could get each page. It goes to a preferred one, if there is any."""
    needs = [Need(1, barred=people.keys() - ((able & preferred) or able)) for able in takers.values()]
    teams = spread(needs, list(people))
    chosen = {person for team in teams for person in team}
    names = {person: name for person, name in people.items() if person in chosen}
    return Plan(names, list(zip(takers, teams, strict=True)), checks={}, notes=[])
