"""Every route that can be read, tried by an admin who labels and has yet to answer any page.

A route gives answers away if its reply changes when they do. It must then record feedback, unless it only counts them.
"""

import re

from django.core.cache import cache
from django.db.models import Case, When

from annotations.models import Annotation, Download, Feedback, Gold, GoldSpan, Project, Span
from tests.support.routes import parameters, routes, undone, whole
from tests.support.team import Member

KINDS = ("page", "span", "relevance")
# Sums and scores, which name no page.
TOTALS = r"P/(progress|agreement|dashboard|estimates|audits/ID/price|pool|leaderboard)/"
# These give answers that were copied earlier, so their replies do not follow a change.
COPIES = {
    "page": ["P/releases/ID/download/", "P/releases/ID/compare/ID/", "P/models/ID/download/"],
    "span": ["P/entities/doubts/", "P/entities/mentions/", "P/entities/pages/ID/", "P/entities/export/ID"]
    + [f"P/names/{route}" for route in ("", "decades/", "network/", "pages/ID/", "export/ID")]
    + [f"P/names/ID/{route}" for route in ("", "counts/", "mentions/")],
}
# Without `blind`, asking for these is asking to see answers.
ASKED_FOR = r"P/(cases/ID/|gold.jsonl|export/ID|entities/export/ID|(releases|models)/ID/.*)"
QUERIES = {"P/agreement/pages/": {"first": "POETRY", "second": "LYRICS"}, "P/cases/": {"shelf": "agreed"}}
EXPORTS = {"span": "spans.jsonl", "relevance": "qrels-lowest.txt"}


def addresses(world):
    """By the kind of project and the route, with P for the project and ID for any parameter."""
    found = {}
    for method, route in routes():
        plain = re.sub(r"{\w+}", "ID", route.removeprefix("api/").replace("projects/{project_id}", "P"))
        if method != "GET" or plain == "schema/":
            continue
        for kind in KINDS if plain.startswith("P/") else KINDS[:1]:
            answered = Annotation.objects.filter(task__project=world.ids[kind], task__trial=0).latest("pk").task
            ids = parameters(route, world.ids)
            if plain.startswith("P/"):
                ids |= {"project_id": world.ids[kind], "task_id": answered.pk}
                ids |= {"item": answered.draw.item, "page_id": answered.draw.page_id}
            if plain == "P/export/ID" and kind in EXPORTS:
                ids["name"] = EXPORTS[kind]
            if plain == "P/entities/export/ID":
                ids["name"] = "mentions.csv"
            found[kind, plain] = "/" + route.format(**ids)
    return found


def read(viewer, path, **query):
    """The status, the reply, and whether it was recorded as feedback."""
    with undone():
        response = viewer.client.get(path, query)
        recorded = any(model.objects.filter(user=viewer.user).exists() for model in (Feedback, Download))
        return response.status_code, whole(response), recorded


def read_all(viewer, paths, **query):
    cache.clear()
    return {
        (kind, route): read(viewer, path, **QUERIES.get(route, {}) if kind == "page" else {}, **query)
        for (kind, route), path in paths.items()
    }


def give_every_answer_another_label():
    changes = []
    for project in Project.objects.all():
        labels = list(project.labels.filter(region=False).values_list("pk", flat=True))
        changes += [When(label=old, then=new) for old, new in zip(labels, labels[1:] + labels[:1], strict=True)]
    for model in (Annotation, Span, Gold, GoldSpan):
        model.objects.filter(label__region=False).update(label=Case(*changes))


def test_no_route_gives_a_colleagues_answer_to_an_admin_who_labels_without_recording_it(world):
    owner = Member.named("owner")
    for kind in KINDS:
        project = Project.objects.get(pk=world.ids[kind])
        project.batches.create(name="Theirs", source="list", pages=0, overlapped=0).participants.create(
            user=owner.user, trial=1
        )
    paths = addresses(world)
    before = read_all(owner, paths)
    blind_before = read_all(owner, paths, blind=True)
    can_hide = {place: paths[place] for place, (status, *_) in blind_before.items() if status in (200, 409)}
    give_every_answer_another_label()
    after = read_all(owner, paths)
    blind_after = read_all(owner, can_hide, blind=True)

    telling = {place for place in paths if before[place][1] != after[place][1] and not re.fullmatch(TOTALS, place[1])}
    assert {route for _, route in telling} >= {"P/annotations/", "P/agreement/pages/", "P/cases/", "P/export/ID"}
    telling |= {(kind, route) for kind, copied in COPIES.items() for route in copied}
    assert sorted(place for place in telling if not before[place][2]) == []

    on_screen = {place for place in telling if not re.fullmatch(ASKED_FOR, place[1])}
    assert sorted(on_screen - can_hide.keys()) == []
    assert sorted(place for place in on_screen if blind_before[place][2]) == []
    shown = {
        place: [re.sub(rb'"hidden":\d+', b"", each[place][1]) for each in (blind_before, blind_after)]
        for place in on_screen
    }
    assert sorted(place for place, (first, second) in shown.items() if first != second) == []
