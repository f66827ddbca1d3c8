"""What a route does not know is refused by name. What the API itself returned can be sent back."""

import json
import re
import uuid

import pytest

from annotations.models import Annotation
from tests.support.routes import parameters, routes, undone
from tests.support.team import Member, SpanTeam


@pytest.fixture
def site_admin(world):
    return Member.named("admin")


def refusal_of(member, method, address, body=None):
    with undone():
        content = "" if body is None else json.dumps(body)
        response = member.client.generic(method, address, content, "application/json")
    return response.json()["detail"] if response.status_code == 400 else f"status {response.status_code}"


def with_a_stray_field(schema, components, path=""):
    """For each object that a body may hold, at any depth: a body with an unknown field in it, and that field's name."""
    for part in schema.get("allOf", ()):
        yield from with_a_stray_field(part, components, path)
    if "$ref" in schema:
        yield from with_a_stray_field(components[schema["$ref"].rsplit("/", 1)[1]], components, path)
    elif "items" in schema:
        for body, name in with_a_stray_field(schema["items"], components, f"{path}[0]"):
            yield [body], name
    elif "properties" in schema:
        prefix = f"{path}." if path else ""
        yield {"stray_one": 1}, f"{prefix}stray_one"
        for field, inner in schema["properties"].items():
            for body, name in with_a_stray_field(inner, components, prefix + field):
                yield {field: body}, name


def address_of(route):
    """The refusal comes before anything is looked up, so any id will do."""
    return "/" + re.sub(r"{\w+}", "1", route.replace("{upload}", str(uuid.uuid4())))


def test_every_route_refuses_an_unknown_field_at_any_depth(admin):
    schema = admin.get("schema/")
    wrong = []
    named = set()
    for method, route in routes():
        operation = schema["paths"][f"/{route}"][method.lower()]
        bodies = operation.get("requestBody", {}).get("content", {"application/json": {"schema": {"properties": {}}}})
        if "application/json" not in bodies:  # a file
            continue
        for body, name in with_a_stray_field(bodies["application/json"]["schema"], schema["components"]["schemas"]):
            named.add(name)
            refusal = refusal_of(admin, method, address_of(route), body)
            if f'Unknown field "{name}"' not in refusal:
                wrong.append(f"{method} {route} {name}: {refusal}")
    assert wrong == []
    assert {"stray_one", "spans[0].stray_one", "filter.stray_one", "rules[0].stray_one"} <= named


def test_every_route_refuses_an_unknown_query_parameter(world, site_admin):
    """A read that is refused anyway, as for lack of a parameter, may give that reason instead."""
    refused = 0
    for method, route in routes():
        address = "/" + route.format(**parameters(route, world.ids))
        refusal = refusal_of(site_admin, method, f"{address}?stray_one=1")
        if refusal == 'Unknown query parameter "stray_one".':
            refused += 1
        else:
            assert (method, refusal) == ("GET", refusal_of(site_admin, method, address)), route
            assert refusal != "status 200", route
    assert refused > 130


def test_parameters_that_ask_for_nothing_are_let_through(world, site_admin):
    page = site_admin.get(f"books/{world.ids['book_id']}/pages/0/", _="1700000000", format="json")
    assert "?v=" in page["image"]
    assert site_admin.client.get(page["image"]).status_code == 200
    assert site_admin.client.head(page["image"]).status_code == 200
    assert site_admin.client.post(f"/api/projects/{world.ids['page']}/offer-skipped/", {}).status_code == 200


def test_an_answer_with_a_misspelt_field_is_not_saved(admin):
    team = SpanTeam(admin, pages=2)
    task = admin.post(team.path + "next/")["tasks"][0]
    spans = [{"start": 0, "end": 2, "label": team.labels["PER"]}, {"start": 3, "end": 5, "lable": team.labels["PER"]}]
    answer = {"id": str(uuid.uuid4()), "task": task["id"], "spans": spans, "relations": []}
    assert admin.post(team.path + "annotations/", 400, **answer)["detail"] == (
        'Unknown field "relations". Unknown field "spans[1].lable". Did you mean "label"?'
    )
    assert not Annotation.objects.exists()


def test_fields_of_a_reply_about_something_else_are_unknown(world, site_admin):
    refusal = site_admin.post(f"projects/{world.ids['page']}/next/", 400, skipped=1)
    assert refusal["detail"] == 'Unknown field "skipped".'


def test_what_was_read_can_be_sent_back(world, site_admin):
    pages = f"projects/{world.ids['page']}/"
    spans = f"projects/{world.ids['span']}/"
    for path in (pages, spans, pages + "sampling/", spans + "entities/plan/"):
        read = site_admin.get(path)
        assert site_admin.patch(path, **read) == read
    evaluation = f"evaluations/{world.ids['evaluation_id']}/"
    assert site_admin.patch(evaluation, **site_admin.get(evaluation) | {"name": "Edited"})["name"] == "Edited"

    label = site_admin.get(pages)["labels"][0] | {"description": "Edited"}
    assert site_admin.patch(f"{pages}labels/{label['id']}/", **label) == label

    guidelines = site_admin.get(pages + "guidelines/")
    guidelines["rules"][0]["text"] = "Edited"
    published = site_admin.post(pages + "guidelines/", **guidelines, base_version=guidelines["version"])
    assert published["rules"][0]["text"] == "Edited"

    case = f"{pages}cases/{world.ids['item']}/"
    site_admin.post(case + "gold/", basis=site_admin.get(case)["basis"], label=label["id"])
    read = site_admin.get(case)
    gold = read["gold"] | {"basis": read["basis"], "base_gold": read["gold"]["id"]}
    assert refusal_of(site_admin, "POST", f"/api/{case}gold/", gold) in ("status 200", "status 204")

    annotator = Member.named("annotator")
    task = annotator.get(spans + "annotations/")["answers"][0]
    edited = task["latest"] | {"id": str(uuid.uuid4()), "comment": "Edited"}
    saved = annotator.post(spans + "annotations/", **edited, task=task["id"], base_revision=edited["revision"])
    assert saved["annotation"]["comment"] == "Edited"

    member = next(each for each in site_admin.get(pages + "members/") if each["username"] == "colleague")
    site_admin.patch(f"{pages}members/{member['id']}/", **member)
    account = next(each for each in site_admin.get("accounts/") if each["username"] == "colleague")
    site_admin.patch(f"accounts/{account['id']}/", **account)
