"""Every route, tried as each role, an outsider and nobody, and as those who have lost a role.

A new route is held to the rule that it falls under.
"""

import json
import re
from copy import deepcopy
from uuid import uuid4

import pytest
from rest_framework.test import APIClient

from annotations.models import Membership
from api_base.views import FileView
from tests.support.accounts import browser_of, script_of
from tests.support.routes import parameters, routes, undone, whole
from tests.support.site import PASSWORD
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
    (r"\w+ (session/|schema/|join/ID/|crowd/ID/|reset/ID/)", ANYONE),
    (r"DELETE account/tokens/ID/", OWN),
    (r"\w+ account/.*|GET (projects|collections|evaluations)/", SIGNED_IN),
    (r"\w+ (accounts|jobs|uploads|sample)/.*|\w+ collections/ID/imports/|POST P/(imports|find-poems)/", SITE_ADMIN),
    (r"GET collections/ID/operations/|POST pages/ID/.*|GET pages/ID/(doubtful-words|versions)/", READERS),
    (r"\w+ books/ID/(mending|next-doubtful-page)/", READERS),
    (r"GET (books/ID/page-numbers|collections/ID/cited)/", MEMBERS),
    (r"POST books/ID/page-numbers/", READERS),
    (r"\w+ (previews/ID/|collections/ID/operations/.*)", SITE_ADMIN),
    (r"GET (collections/ID/books/|books/ID/(pages/(ID/)?)?|pages/ID/.*)", MEMBERS),
    (r"GET books/ID/(ocr-quality/|iiif/manifest.json)", MEMBERS),
    (r"\w+ books/ID/poem-editor/", READERS),
    (r"GET (collections/ID/(poems|export|search)/.*|collections/ID/pages.jsonl|books/ID/poems/ID/)", READERS),
    (r"POST collections/ID/releases/ID/withdraw/", MANAGERS),
    (r"\w+ collections/ID/releases/.*", READERS),
    (r"\w+ (projects/|collections/.*|books/ID/)", SITE_ADMIN),
    (r"GET works/(export/ID)?", SIGNED_IN),  # they hold only what the person may see
    (r"\w+ works/.*", READERS),
    (r"POST evaluations/", READERS),
    (r"\w+ evaluations/ID/.*", SITE_ADMIN | {"researcher"}),  # its maker
    (r"\w+ P/(tasks/ID/(draft|lesson|suggestions|suggested-roles)|batches/ID/again)/", OWN),
    (r"GET P/authority/|POST P/authority/links/", MEMBERS),
    (r"POST P/authority/like-mentions/ID/undo/", OWN),
    (r"POST P/authority/|\w+ P/authority/(guesses|outside|like-mentions|linkings)/", LABELLERS),
    (r"GET P/tasks/ID/", OWN),
    (r"GET P/tasks/ID/annotations/", OWN),  # a practice answer, which is nobody's data
    (r"GET P/(guidelines/|annotations/)?|POST P/guidelines/seen/", MEMBERS),
    (r"GET P/completion/|POST P/welcome/", MEMBERS),
    (r"GET P/(cohorts/|workers/.*|members/ID/set-aside/)", MANAGERS),
    (r"POST P/(next|annotations|labels)/|GET P/last-step/", LABELLERS),
    (r"GET P/(transcriptions/apply|invitations|imports|operations|suggesters/ID/estimate)/", MANAGERS),
    (r"POST P/names/index/", READERS),
    (r"GET P/.*|\w+ P/releases/(ID/)?", READERS),
    (r"\w+ P/.*", MANAGERS),
]
# For routes that read the body before they look at whose task it is.
BODIES = {"PATCH P/tasks/ID/draft/": {"id": str(uuid4())}}


def wrongly_judged(world, clients):
    """`clients` has, by a description, each client and the name whose rights it should have."""
    wrong = []
    for method, route in routes():
        plain = re.sub(r"{\w+}", "ID", route.removeprefix("api/").replace("projects/{project_id}", "P"))
        expected = next(who for pattern, who in RULES if re.fullmatch(pattern, f"{method} {plain}"))
        path = "/" + route.format(**parameters(route, world.ids))
        body = BODIES.get(f"{method} {plain}", {})
        for description, (client, name) in clients.items():
            cookies = deepcopy(client.cookies)
            with undone():
                response = client.generic(method, path, json.dumps(body), "application/json")
                whole(response)
            client.cookies = cookies  # since one route signs out
            if (response.status_code not in (401, 403, 404)) != (name in expected):
                wrong.append(f"{method} {route}: {response.status_code} for {description}")
    return wrong


def test_each_route_lets_in_exactly_those_that_it_should(world):
    clients = {name: (browser_of(name), name) for name in SIGNED_IN} | {"nobody": (APIClient(), "nobody")}
    wrong = wrongly_judged(world, clients)
    assert not wrong, "\n".join(wrong)
    assert len(list(routes())) > 140


def ways_in(names, judged_as):
    clients = {f"{name}'s browser": (browser_of(name), judged_as) for name in names}
    return clients | {f"{name}'s token": (script_of(Member.named(name)), judged_as) for name in names}


def test_the_removed_are_outsiders(world):
    admin = Member.named("admin")
    names = ["owner", "researcher", "annotator"]
    clients = ways_in(names, judged_as="outsider")
    for member in Membership.objects.filter(user__username__in=names):
        admin.patch(f"projects/{member.project_id}/members/{member.pk}/", active=False)
    # Their tokens are still their own, and only a browser can make more.
    assert sorted(wrongly_judged(world, clients)) == [
        "DELETE api/account/tokens/{token_id}/: 204 for annotator's browser",
        "DELETE api/account/tokens/{token_id}/: 204 for annotator's token",
        *(f"POST api/account/tokens/: 403 for {name}'s token" for name in sorted(names)),
    ]


@pytest.mark.parametrize("enabled_again", [False, True])
def test_the_sessions_and_tokens_of_the_disabled_open_nothing(world, enabled_again):
    admin = Member.named("admin")
    Member("deputy", is_superuser=True, password=PASSWORD)
    names = ["deputy", "owner", "annotator"]
    clients = ways_in(names, judged_as="nobody")
    for name in names:
        admin.patch(f"accounts/{Member.named(name).user.pk}/", active=False)
        admin.patch(f"accounts/{Member.named(name).user.pk}/", active=enabled_again)
    # A revoked token is refused even where none is needed.
    assert [each for each in wrongly_judged(world, clients) if not re.search(r"401 for \w+'s token", each)] == []


def test_admins_who_label_keep_their_rights_and_gain_no_colleagues_task(world):
    path = f"projects/{world.ids['page']}/"
    Member.named("admin").patch(path, batches_only=False)
    for name in MANAGERS:
        member = Member.named(name)
        task = member.post(path + "next/")["tasks"][0]
        member.post(path + "annotations/", id=str(uuid4()), task=task["id"], label=world.ids["label_id"])
    wrong = wrongly_judged(world, {name: (browser_of(name), name) for name in MANAGERS})
    assert not wrong, "\n".join(wrong)


def test_an_annotator_gets_no_colleagues_answer_from_any_route(world):
    annotator = Member.named("annotator")
    colleague = Member.named("colleague")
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
