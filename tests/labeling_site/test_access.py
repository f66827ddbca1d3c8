"""Every route, tried as each role, an outsider and nobody. A new one is held to the rule that it falls under."""

import re

from rest_framework.test import APIClient

from api_base.views import FileView
from tests.support.routes import parameters, routes, undone, whole
from tests.support.team import Member

SITE_ADMIN = {"admin"}
MANAGERS = SITE_ADMIN | {"owner"}
READERS = MANAGERS | {"researcher"}
MEMBERS = READERS | {"annotator", "colleague"}
LABELLERS = MEMBERS - {"researcher"}
SIGNED_IN = MEMBERS | {"outsider"}
ANYONE = SIGNED_IN | {"nobody"}
OWN = {"annotator"}  # whose task or token it is

# The first that matches holds. P stands for a project, and ID for any parameter.
RULES = [
    (r"\w+ (session/|schema/|join/ID/|reset/ID/)", ANYONE),
    (r"DELETE account/tokens/ID/", OWN),
    (r"\w+ account/.*|GET (projects|collections|evaluations)/", SIGNED_IN),
    (r"\w+ (accounts|jobs|uploads|sample)/.*|\w+ collections/ID/imports/|POST P/(imports|find-poems)/", SITE_ADMIN),
    (r"GET (collections/ID/books/|books/ID/(pages/(ID/)?)?|pages/ID/.*)", MEMBERS),
    (r"GET (collections/ID/(poems|export|search)/.*|books/ID/poems/ID/)", READERS),
    (r"\w+ (projects/|collections/.*|books/ID/)", SITE_ADMIN),
    (r"POST evaluations/", READERS),
    (r"\w+ evaluations/ID/.*", SITE_ADMIN | {"researcher"}),  # its maker
    (r"\w+ P/(tasks/ID/(draft|lesson|suggestions)|batches/ID/again)/", OWN),
    (r"GET P/tasks/ID/annotations/", OWN),  # a practice answer, which is nobody's data
    (r"GET P/(guidelines/|annotations/)?|POST P/guidelines/seen/", MEMBERS),
    (r"POST P/(next|annotations|labels)/", LABELLERS),
    (r"GET P/(invitations|imports)/", MANAGERS),
    (r"GET P/.*|\w+ P/releases/(ID/)?", READERS),
    (r"\w+ P/.*", MANAGERS),
]


def test_each_route_lets_in_exactly_those_that_it_should(world):
    clients = {name: Member.named(name).client for name in SIGNED_IN} | {"nobody": APIClient()}
    wrong = []
    for method, route in routes():
        plain = re.sub(r"{\w+}", "ID", route.removeprefix("api/").replace("projects/{project_id}", "P"))
        expected = next(who for pattern, who in RULES if re.fullmatch(pattern, f"{method} {plain}"))
        statuses = {}
        for name, client in clients.items():
            client.force_authenticate(None if name == "nobody" else Member.named(name).user)
            with undone():
                response = client.generic(
                    method, "/" + route.format(**parameters(route, world.ids)), "{}", "application/json"
                )
                statuses[name], _ = response.status_code, whole(response)
        if (allowed := {name for name, status in statuses.items() if status not in (401, 403, 404)}) != expected:
            wrong.append(f"{method} {route}: wrongly in {allowed - expected or ''}, out {expected - allowed or ''}")
    assert not wrong, "\n".join(wrong)
    assert len(list(routes())) > 140


def test_an_annotator_gets_no_colleagues_answer_from_any_route(world):
    annotator, colleague = Member.named("annotator"), Member.named("colleague")
    path = f"projects/{world.ids['page']}/"
    theirs = colleague.get(path + "annotations/")["answers"][0]
    annotator.get(f"{path}tasks/{theirs['id']}/annotations/", expect=404)
    annotator.get(path + "annotations/", expect=403, disputed=True)
    secrets = [each["latest"]["id"] for each in colleague.get(path + "annotations/")["answers"]] + ["colleague"]
    for route in (route for method, route in routes() if method == "GET"):
        content = whole(annotator.client.get("/" + route.format(**parameters(route, world.ids)))).decode("latin-1")
        assert route == "api/schema/" or not any(secret in content for secret in secrets), route


def test_every_route_has_a_description_of_its_own(admin):
    paths = admin.get("schema/")["paths"]
    described = {each["operationId"]: each.get("description") for path in paths.values() for each in path.values()}
    assert [name for name, text in described.items() if text in (None, FileView.__doc__)] == []
