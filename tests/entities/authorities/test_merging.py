"""Merging and splitting entities, and undoing both."""

import pytest

from annotations.models import GoldSpan, Span
from tests.support.linking import answered_links, drafted_links
from tests.support.team import add_book, run_jobs
from tests.support.undoing import undo


def merge(team, entity, into, expect=None):
    return team.admin.post(f"{team.authority}{entity['id']}/merge/", expect, into=into["id"])


def split(team, entity, *wordings, expect=None, **fields):
    return team.admin.post(f"{team.authority}{entity['id']}/split/", expect, wordings=wordings, **fields)


def stored_links():
    return [list(model.objects.order_by("pk").values_list("link", flat=True)) for model in (Span, GoldSpan)]


def test_a_merge_reaches_revisions_gold_drafts_and_late_answers_and_can_be_undone(team):
    helen = team.share("Helen", outside_ids=["Q1"])
    nell = team.share("Nell", aliases=["Nelly"], outside_ids=["gnd:5"], note="Poe's")
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[2], {"Nell": nell})
    team.link(team.ann, tasks[2], {"Nell": nell, "Helen": helen}, base_revision=1)
    team.decide(tasks[2], spans=team.spans(tasks[2], {"Nell": nell}))
    team.draft(team.ann, tasks[1], {"Helen": nell, "HELEN": helen})
    before = stored_links()

    merged = merge(team, nell, helen)["entity"]
    assert merged == helen | {"aliases": ["Nell", "Nelly"], "outside_ids": ["Q1", "gnd:5"], "note": "Poe's"}
    assert stored_links() == [[helen["link"]] * 3, [helen["link"]]]
    assert drafted_links(tasks[1]) == [helen["link"]] * 2
    found = team.bob.post(team.authority + "links/", links=[nell["link"]])
    assert found == {"entities": [merged], "merged": [{"link": nell["link"], "into": helen["link"]}]}
    merge(team, nell, helen, expect=409)
    merge(team, helen, helen, expect=400)

    undo(team)
    assert stored_links() == before
    assert drafted_links(tasks[1]) == [nell["link"], helen["link"]]
    assert team.ann.get(team.authority)["entities"] == [helen, nell]
    merge(team, nell, helen)
    team.link(team.ann, tasks[3], {"Helen": nell})
    assert answered_links(tasks[3]) == [helen["link"]]


def test_merges_are_undone_in_any_order_that_makes_sense(team):
    first, second, third, fourth = map(team.share, ("A", "B", "C", "D"))
    merge(team, first, second)
    merge(team, second, third)
    merge(team, fourth, third)
    assert "Undo that first" in undo(team, 2, expect=409)["detail"]
    undo(team, 1)
    aliases = {each["name"]: each["aliases"] for each in team.ann.get(team.authority)["entities"]}
    assert aliases == {"B": ["A"], "C": ["D"]}


def test_a_merge_settles_a_dispute_and_each_maker_keeps_their_own_words(team):
    made = {"ann": team.make(team.ann, "Helen"), "bob": team.make(team.bob, "Helena")}
    for member in (team.ann, team.bob):
        task = team.tasks(member)[0]
        team.link(member, task, {"Helen": made[member.user.username]})
    assert [dispute["kind"] for dispute in team.case(task)["disputes"]] == ["link"]
    report = team.report("agreement")
    merge(team, made["bob"], made["ann"])
    assert team.case(task)["disputes"] == []
    assert team.report("agreement") != report
    assert team.ann.get(team.authority)["entities"] == [made["ann"]]
    assert team.bob.get(team.authority)["entities"] == [made["ann"] | {"name": "Helena"}]


def test_a_split_moves_the_chosen_wordings_and_can_be_undone(team):
    helen = team.share("Helen", aliases=["Nell"])
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[2], {"Nell": helen, "saw": helen, "Helen": helen})
    team.decide(tasks[2], spans=team.spans(tasks[2], {"Nell": helen}))
    team.draft(team.bob, team.tasks(team.bob)[2], {"Nell": helen})
    team.draft(team.ann, tasks[1], {"Helen": helen, "HELEN": helen})
    wordings = team.admin.get(f"{team.authority}{helen['id']}/wordings/")
    assert [(each["words"], each["mentions"]) for each in wordings] == [("Helen", 3), ("Nell", 1), ("saw", 1)]
    before = stored_links()

    other = split(team, helen, "NELL", "saw", new={"name": "Eleanor"})["entity"]
    assert (other["type"], other["aliases"], other["shared"]) == ("PER", ["Nell"], True)
    assert stored_links() == [[other["link"], other["link"], helen["link"]], [other["link"]]]
    assert drafted_links(team.tasks(team.bob)[2]) == [other["link"]]
    split(team, helen, "Nell", new={"name": "Eleanor"}, expect=409)  # a double submit
    split(team, helen, "Helen", expect=400)
    assert team.names(team.ann) == ["Eleanor", "Helen"]

    undo(team)
    assert stored_links() == before
    assert team.ann.get(team.authority)["entities"] == [helen]


def test_a_split_can_keep_to_some_books(team):
    add_book("sequel", ["Helen came back."])
    run_jobs()
    troy, poe = team.share("Helen", aliases=["Helena"]), team.share("Poe's Helen")
    tasks = {task["page"]["book"]["identifier"]: task for task in team.tasks(team.ann)}
    for task in tasks.values():
        team.link(team.ann, task, {"Helen": troy})
    split(team, troy, "Helen", books=[tasks["sequel"]["page"]["book"]["id"]], into=poe["id"])
    assert (answered_links(tasks["book"]), answered_links(tasks["sequel"])) == ([troy["link"]], [poe["link"]])


def test_nothing_is_merged_or_split_while_a_release_is_written(team):
    helen, nell, zeus = map(team.share, ("Helen", "Nell", "Zeus"))
    task = team.tasks(team.ann)[0]
    team.link(team.ann, task, {"Helen": helen})
    team.decide(task, spans=team.spans(task, {"Helen": helen}))
    operation = merge(team, zeus, nell)["operation"]
    team.admin.post(team.path + "releases/", name="v1")
    refusals = [
        merge(team, nell, helen, expect=409),
        split(team, helen, "Helen", into=nell["id"], expect=409),
        team.admin.post(f"{team.path}operations/{operation}/undo/", expect=409),
    ]
    assert all("still being written" in refusal["detail"] for refusal in refusals)


@pytest.mark.parametrize(("inherited", "expected"), [("PER", "LOC"), ("hero", "hero")])
def test_an_entity_that_is_split_off_has_the_label_of_its_spans_as_its_type(team, inherited, expected):
    paris = team.share("Paris", type=inherited)
    task = team.tasks(team.ann)[0]
    prince, place = team.spans(task, {"Paris": paris, "Troy": paris})
    team.answer(team.ann, task, "labelled", None, spans=[prince, place | {"label": team.labels["LOC"]}])
    split = team.admin.post(f"{team.authority}{paris['id']}/split/", wordings=["Troy"], new={"name": "Troy"})
    assert split["entity"]["type"] == expected
