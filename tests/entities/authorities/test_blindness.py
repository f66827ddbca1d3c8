"""Nothing that an annotator gets from the authority list depends on what another has made or linked."""

import json
import re

from annotations.authorities.actions import add_imported_entities
from annotations.authorities.descriptions import Description
from annotations.models import Feedback
from operations.recording import record
from tests.support.linking import answered_links
from tests.support.routes import undone


def import_links(team, **names):
    described = {link: Description(name, type="PER") for link, name in names.items()}
    add_imported_entities(team.project, described, record(team.project.job_subject, "import", "", None), None)


def all_that_bob_gets(team, task):
    """Random ids and links are numbered in the order in which he meets them."""
    bob = team.bob

    def look():
        return [
            *(bob.get(team.authority, **query) for query in ({}, {"q": "nell"}, {"q": "Q1"}, {"unshared": True})),
            bob.get(team.authority, blind=False, offset=1, limit=1),
            *(bob.get(team.authority + "guesses/", words=words, blind=False) for words in ("Helen", "Nell", "Priam")),
            bob.get(team.authority + "guesses/", words="she", page=task["page"]["id"]),
            bob.get(team.authority + "guesses/", q="e"),
            bob.post(team.authority + "links/", links=["Q90", "priam"]),
            bob.get(f"{team.path}tasks/{task['id']}/suggestions/")["spans"],
            team.draft(bob, task, {"Helen": {"link": "Q90"}}, expect=400),
        ]

    replies = look()
    made = [
        team.make(bob, "HELEN"),
        team.make(bob, "Helen", outside_ids=["gnd:7"]),
        team.make(bob, "Nell"),
        team.make(bob, "Aphrodite", outside_ids=["Q35500"]),
        team.make(bob, "Venus"),
        team.make(bob, "Priam"),
    ]
    replies += [made, bob.post(team.authority + "links/", links=[made[0]["link"]]), *look()]
    met = {}
    return re.sub(r"e[0-9a-f]{14}|\d{9,}", lambda found: f"#{met.setdefault(found[0], len(met))}", json.dumps(replies))


def test_an_annotator_gets_the_same_replies_whatever_a_colleague_has_done(team):
    team.share("Zeus")
    task = team.tasks(team.bob)[1]
    with undone():
        alone = all_that_bob_gets(team, task)
    helen = team.make(team.ann, "Helen", aliases=["Nell"], note="The queen", outside_ids=["Q1"])
    venus = team.make(team.ann, "Venus", outside_ids=["Q35500"])
    first, second, *_ = team.tasks(team.ann)
    team.link(team.ann, first, {"Helen": helen, "Paris": venus})
    choice = {"task": second["id"], "words": "Helen", "label": team.labels["PER"], "link": helen["link"]}
    team.ann.post(team.authority + "like-mentions/", **choice)
    import_links(team, Q90="Paris", priam="Priam")
    assert all_that_bob_gets(team, task) == alone
    assert team.make(team.bob, "helen")["link"] == helen["link"]
    assert team.make(team.bob, "Aphrodite")["link"] == venus["link"]
    assert team.bob.post(team.authority + "links/", links=[venus["link"]])["entities"][0]["name"] == "Aphrodite"


def test_an_annotator_who_gives_an_imported_id_gets_its_link(team):
    import_links(team, Q90="Paris")
    paris = team.make(team.bob, "Lutetia", outside_ids=["http://www.wikidata.org/entity/Q90"])
    assert (paris["link"], paris["name"]) == ("Q90", "Lutetia")
    task = team.tasks(team.bob)[0]
    team.link(team.bob, task, {"Paris": paris})
    assert answered_links(task) == ["Q90"]


def test_readers_see_everything_and_an_admin_shares_it(team):
    helen = team.make(team.ann, "Helen", aliases=["Nell"])
    assert team.names(team.add("rita", "researcher")) == ["Helen"]
    assert team.bob.post(team.authority + "links/", links=[helen["link"]])["entities"] == []
    assert team.admin.get(team.authority)["unshared"] == 1
    operation = team.admin.post(team.authority + "share/", ids=[helen["id"]])["operation"]
    assert team.guesses(team.bob, "Nell") == ["Helen"]
    task = team.tasks(team.bob)[0]
    team.admin.post(f"{team.path}operations/{operation}/undo/")
    assert team.names(team.bob) == team.guesses(team.bob, "Nell") == []
    team.link(team.bob, task, {"Helen": helen})  # it was on his screen, so his work is kept
    (shown,) = team.bob.post(team.authority + "links/", links=[helen["link"]])["entities"]
    assert (shown["name"], shown["aliases"]) == ("Helen", [])


def test_a_merge_does_not_show_the_names_of_an_unshared_entity(team):
    helen = team.share("Helen")
    other = team.make(team.ann, "Tyndaris", note="Ann's idea")
    merged = team.admin.post(f"{team.authority}{other['id']}/merge/", into=helen["id"])["entity"]
    assert merged == helen | {"unshared_aliases": ["Tyndaris"]}
    assert team.bob.get(team.authority)["entities"] == [helen]
    assert team.names(team.bob, q="tyndaris") == team.guesses(team.bob, "Tyndaris") == []
    assert team.admin.post(team.authority + "share/", everything=True)["count"] == 1
    assert team.names(team.bob, q="tyndaris") == ["Helen"]


def test_an_admin_who_labels_is_offered_others_entities_only_on_pages_that_they_have_seen(team):
    task = team.tasks(team.ann)[0]
    team.link(team.ann, task, {"Helen": team.make(team.ann, "Helen")})
    page = task["page"]["id"]
    assert team.guesses(team.admin, "Helen", page=page) == team.names(team.admin, blind=True) == []
    team.case(task)
    assert team.guesses(team.admin, "Helen", page=page) == ["Helen"]


def test_an_admin_who_looks_at_what_others_linked_has_had_feedback_on_those_pages(team):
    helen, nell = team.make(team.ann, "Helen"), team.share("Nell")
    tasks = team.tasks(team.ann)
    for task, links in zip(tasks, [{"Helen": helen}, {"Helen": None}, {"Nell": nell}], strict=False):
        team.link(team.ann, task, links)
    seen = Feedback.objects.filter(user=team.admin.user).order_by("pk").values_list("draw__page__index", flat=True)
    wordings = f"{team.authority}{nell['id']}/wordings/"
    team.admin.get(wordings, expect=409, blind=True)
    assert team.names(team.admin, blind=True) == ["Nell"]
    assert b"Helen" not in team.admin.download(team.authority + "export/?only_shared=true")
    assert not seen.exists()
    assert not team.project.downloads.exists()
    assert team.names(team.admin) == ["Helen", "Nell"]
    team.admin.get(wordings)
    assert list(seen) == [0, 2]


def test_the_entities_of_a_practice_result_are_seen_once_it_is_shown(team):
    helen = team.make(team.ann, "Helen")
    task = team.tasks(team.ann)[0]
    team.link(team.ann, task, {"Helen": helen})
    team.decide(task, spans=team.spans(task, {"Helen": helen}), known=True)
    team.batch(team.bob, source="practice")
    (practice,) = team.held_tasks(team.bob)
    assert practice["practice"]
    assert team.bob.post(team.authority + "links/", links=[helen["link"]])["entities"] == []
    team.link(team.bob, practice, {"Helen": None})
    assert team.bob.post(team.authority + "links/", links=[helen["link"]])["entities"] == [helen]


def test_an_unshared_entity_among_an_admins_guesses_is_feedback_on_its_pages(team):
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[0], {"Paris": team.make(team.ann, "Paris")})
    team.link(team.ann, tasks[1], {"Helen": team.make(team.ann, "Helen")})
    seen = Feedback.objects.filter(user=team.admin.user).values_list("draw__page__index", flat=True)
    assert team.guesses(team.admin, "Helen", blind=True) == []
    assert not seen.exists()
    assert team.guesses(team.admin, "Helen", blind=False) == ["Helen"]
    assert list(seen) == [1]


def test_an_unshared_entity_that_an_admin_changes_is_feedback_on_its_pages(team):
    helen = team.make(team.ann, "Helen", note="Ann's idea")
    team.link(team.ann, team.tasks(team.ann)[0], {"Helen": helen})
    team.admin.patch(f"{team.authority}{helen['id']}/", name="Helen")
    assert Feedback.objects.filter(user=team.admin.user).count() == 1


def test_a_shared_entity_that_is_merged_into_an_unshared_one_keeps_its_name(team):
    helen = team.share("Helen")
    other = team.make(team.ann, "Tyndaris", note="Ann's idea")
    team.admin.post(f"{team.authority}{helen['id']}/merge/", into=other["id"])
    assert "Tyndaris" not in json.dumps(team.bob.get(team.authority))
    assert team.names(team.bob) == ["Helen"]


def test_an_entity_that_is_split_off_is_offered_only_to_those_whose_spans_moved(team):
    helen = team.make(team.ann, "Helen")
    team.link(team.ann, team.tasks(team.ann)[0], {"Helen": helen, "Paris": helen})
    team.admin.post(f"{team.authority}{helen['id']}/split/", wordings=["Paris"], new={"name": "Paris"})
    assert (team.names(team.ann), team.names(team.bob)) == (["Helen", "Paris"], [])


def test_an_annotators_new_entity_leaves_the_links_of_imported_answers_alone(team):
    import_links(team, Q90="Paris")
    assert "Q90" not in json.dumps(team.make(team.bob, "Paris"))
    assert team.project.entities.standing().filter(link="Q90").exists()
