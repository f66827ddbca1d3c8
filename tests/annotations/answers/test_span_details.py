"""Links, attributes and relations in answers, drafts, disputes and gold."""

import uuid

import pytest

from annotations.models import Attribute, Entity, RelationLabel
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from tests.support.team import SpanTeam

TEXT = "Tlie road\nwas where Ann met Tom"
ANN = (20, 23)
TOM = (28, 31)
DETAILS = ("link", "attributes", "relations")


@pytest.fixture
def team(admin):
    team = SpanTeam(admin, [TEXT], template="spans", overlap_share=1, links_spans=True)
    for name in ("PER", "CHARACTER"):
        team.labels[name] = admin.post(team.path + "labels/", name=name)["id"]
    for link in ("ann", "anne", "tom"):
        Entity.objects.create(project=team.project, link=link, name=link.title())
    Attribute.objects.create(project=team.project, name="role", type="choice", choices=["speaker", "hearer"])
    Attribute.objects.create(project=team.project, name="real", type="flag")
    Attribute.objects.create(project=team.project, name="gloss", type="text")
    RelationLabel.objects.create(project=team.project, name="meets")
    return team


def span(team, extent, label="PER", **details):
    return {"start": extent[0], "end": extent[1], "label": team.labels[label], **details}


def meeting(team, tom=TOM, **details):
    """Ann, with those details and a relation to Tom; and Tom."""
    return [span(team, ANN, relations=[{"label": "meets", "to": span(team, tom)}], **details), span(team, tom)]


def begin(team, name):
    member = team.add(name)
    (task,) = team.held_tasks(member)
    return member, task


def save(team, name, spans, expect=None):
    member, task = begin(team, name)
    return team.answer(member, task, "labelled", expect, spans=spans), task


def change_draft(team, member, task, **change):
    return member.patch(f"{team.path}tasks/{task['id']}/draft/", id=str(uuid.uuid4()), **change)["draft"]


def details_of(spans):
    return [{name: each[name] for name in DETAILS if each.get(name)} for each in spans]


def test_an_answer_keeps_its_details_and_drops_those_that_say_nothing(team):
    reply, _ = save(team, "a", meeting(team, link="ann", attributes={"role": "speaker", "real": False, "gloss": " "}))
    assert details_of(reply["annotation"]["spans"]) == details_of(
        meeting(team, link="ann", attributes={"role": "speaker"})
    )


def test_details_that_the_project_lacks_are_refused_by_name(team):
    member, task = begin(team, "a")
    refused = [
        ({"link": "zoe"}, "no entity with the link zoe"),
        ({"attributes": {"age": "9"}}, "no attribute age"),
        ({"attributes": {"role": "cook"}}, "no choice cook"),
        ({"attributes": {"real": "yes"}}, "true or false"),
        ({"attributes": {"gloss": ["a"]}}, "takes a text"),
        ({"attributes": {"gloss": "a" * 2001}}, "at most 2,000"),
        ({"relations": [{"label": "loves", "to": span(team, TOM)}]}, "no relation label loves"),
        ({"relations": [{"label": "meets", "to": span(team, (0, 4))}]}, "no such span"),
        ({"relations": [{"label": "meets", "to": span(team, ANN)}]}, "to itself"),
    ]
    for details, cause in refused:
        spans = [span(team, ANN, **details), span(team, TOM)]
        assert cause in team.answer(member, task, "labelled", 400, spans=spans)["detail"]


def test_a_late_answer_follows_a_merge_and_restores_a_deleted_entity(team):
    Entity.objects.filter(link="anne").update(merged_into=Entity.objects.get(link="ann"))
    Entity.objects.filter(link="tom").update(deleted=True)
    reply, _ = save(team, "a", [span(team, ANN, link="anne"), span(team, TOM, link="tom")])
    assert details_of(reply["annotation"]["spans"]) == [{"link": "ann"}, {"link": "tom"}]
    assert not Entity.objects.filter(deleted=True).exists()


def test_a_retry_saves_once_and_its_id_cannot_be_used_for_another_link(team):
    member, task = begin(team, "a")
    answer_id = str(uuid.uuid4())
    for link, status in (("ann", 200), ("ann", 200), ("anne", 409)):
        team.answer(member, task, "labelled", status, id=answer_id, spans=meeting(team, link=link))
    assert member.get(f"{team.path}tasks/{task['id']}/")["latest"]["revision"] == 1


def test_a_draft_keeps_a_changed_link_and_no_relation_to_a_removed_span(team):
    member, task = begin(team, "a")
    team.answer(member, task, "labelled", spans=meeting(team))
    linked = meeting(team, link="ann")
    assert details_of(change_draft(team, member, task, spans=linked[:1])) == details_of(linked)
    assert details_of(change_draft(team, member, task, removed=[span(team, TOM)])) == [{"link": "ann"}]
    assert change_draft(team, member, task, spans=meeting(team)) is None


def test_relations_follow_a_correction_in_answers_and_drafts(team):
    _, task = save(team, "a", meeting(team))
    member, drafted = begin(team, "b")
    change_draft(team, member, drafted, spans=meeting(team))
    correct_lines(Page.objects.get(), 0, {0: "The road"}, team.admin.user)

    case = team.case(task)
    draft = member.get(f"{team.path}tasks/{drafted['id']}/")["draft"]
    for ann, tom in (case["versions"][0]["spans"], case["agreed"], draft):
        assert tom["start"] == TOM[0] - 1
        assert ann["relations"] == [{"label": "meets", "to": span(team, (tom["start"], tom["end"]))}]


def test_relations_follow_a_merge_of_labels(team):
    _, task = save(team, "a", meeting(team))
    team.admin.post(f"{team.path}labels/{team.labels['PER']}/merge/", into=team.labels["CHARACTER"])
    case = team.case(task)
    for ann, _ in (case["versions"][0]["spans"], case["agreed"]):
        assert ann["relations"] == [{"label": "meets", "to": span(team, TOM, "CHARACTER")}]


def test_a_merge_of_labels_does_not_move_a_relation_to_another_span_on_the_same_words(team):
    team.labels["POET"] = team.admin.post(team.path + "labels/", name="POET")["id"]
    _, task = save(team, "a", [*meeting(team), span(team, TOM, "POET")])
    team.admin.post(f"{team.path}labels/{team.labels['PER']}/merge/", into=team.labels["CHARACTER"])
    case = team.case(task)
    for ann, *_ in (case["versions"][0]["spans"], case["agreed"]):
        assert ann["relations"] == [{"label": "meets", "to": span(team, TOM, "CHARACTER")}]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ({"link": "ann"}, {"link": "anne"}, "link"),
        ({"link": "ann"}, {}, "link"),
        ({"link": "ann", "attributes": {"real": True}}, {"link": "ann"}, "attribute"),
    ],
)
def test_a_differing_detail_is_a_dispute_that_gold_settles(team, first, second, kind):
    save(team, "a", meeting(team, **first))
    _, task = save(team, "b", meeting(team, **second))
    case = team.case(task)
    assert (case["standing"], [dispute["kind"] for dispute in case["disputes"]]) == ("disputed", [kind])

    team.decide(task, spans=meeting(team, **first))
    case = team.case(task)
    assert (case["standing"], details_of(case["gold"]["spans"])) == ("decided", details_of(meeting(team, **first)))


def test_a_majority_settles_a_link_and_a_relation(team):
    people = [team.add(name) for name in "abc"]
    team.batch(*people, source="filter", overlap_share=1, annotators_per_overlap=3)
    linked = meeting(team, link="ann")
    for person, spans in zip(people, ([span(team, ANN), span(team, TOM)], linked, linked), strict=True):
        (task,) = team.held_tasks(person)
        team.answer(person, task, "labelled", spans=spans)
    team.admin.post(f"{team.path}cases/settle/")
    assert details_of(team.case(task)["gold"]["spans"]) == details_of(linked)


def test_a_relation_between_two_spans_that_a_merge_makes_one_is_dropped(team):
    twin = span(team, ANN, "CHARACTER", link="ann")
    _, task = save(
        team, "a", [span(team, ANN, relations=[{"label": "meets", "to": span(team, ANN, "CHARACTER")}]), twin]
    )
    team.admin.post(f"{team.path}labels/{team.labels['PER']}/merge/", into=team.labels["CHARACTER"])
    assert details_of(team.case(task)["agreed"]) == [{"link": "ann"}]
