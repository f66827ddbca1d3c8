"""What the index of names counts, and that it follows changes."""

import json

import pytest

from annotations.authorities.keys import words_key
from annotations.models import Entity
from annotations.projects.removal import remove_book
from corpus.models import Book, Page
from corpus.text_versions.correcting import correct_lines
from entities.indexing.identities import wording_key
from entities.models import IndexedMention, Name, NameIndex
from jobs.models import Job
from tests.support.names import NamesTeam
from tests.support.team import add_book, import_answers


def test_a_page_counts_once_by_its_best_source(admin):
    team = NamesTeam(admin, ["so Helen met Paris"] * 3)
    team.tag("book")
    assert team.counts(sources="model") == {"Helen": 3, "Paris": 3}
    helen = team.entity("Helen of Troy")
    first = team.link(admin, Helen=helen)
    team.link(admin, Helen=helen)
    team.decide(first, spans=team.spans("so Helen", Helen=helen))

    names = team.names()
    fields = ("link", "mentions", "from_gold", "from_people", "from_model", "linked")
    assert [names["Helen of Troy"][field] for field in fields] == [helen.link, 3, 1, 1, 1, 2]
    assert [names["Paris"][field] for field in fields] == ["", 2, 0, 1, 1, 0]
    for only_book in ({}, {"book": Book.objects.get().pk}):  # stored totals, and those worked out on request
        assert team.counts(sources="gold", **only_book) == {"Helen of Troy": 1}
        assert team.counts(sources="gold-and-people", q="HELEN", **only_book) == {"Helen of Troy": 2}
    quotes = team.read(f"{names['Helen of Troy']['id']}/mentions/")["mentions"]
    assert sorted((each["source"], each["placed_by"], each["text"]["words"]) for each in quotes) == [
        ("gold", "link", "Helen"),
        ("model", "machine", "Helen"),
        ("people", "link", "Helen"),
    ]
    assert [each["source"] for each in team.read(f"pages/{first['page']['id']}/")] == ["gold"]


def test_a_disputed_page_counts_only_what_everyone_agrees_on(admin):
    team = NamesTeam(admin, ["so Lizzy met Paris"], overlap_share=1)
    bennet, borden = team.entity("Elizabeth Bennet"), team.entity("Elizabeth Borden")
    task = team.link(team.add("ann"), Lizzy=bennet)
    bob = team.add("bob")
    team.answer(bob, team.held_tasks(bob)[0], "labelled", spans=team.spans("so Lizzy", Lizzy=borden))
    assert team.counts() == {"Lizzy": 1}
    assert team.read("index/")["disputed_pages"] == 1
    team.decide(task, spans=team.spans(task["page"]["text"], Lizzy=borden))
    assert team.counts() == {"Elizabeth Borden": 1, "Paris": 1}


def test_the_index_follows_changes_and_leaves_other_books_alone(admin):
    add_book("other", ["by Keats"], collection="Others")
    team = NamesTeam(admin, ["by Keals and Helen"])
    team.tag("other")
    helen, ellen = team.entity("Helen"), team.entity("Ellen")
    task = team.link(admin, Helen=helen)
    assert team.counts() == {"Helen": 1, "Keals": 1, "Keats": 1}
    other_row = IndexedMention.objects.get(words="Keats").pk

    correct_lines(Page.objects.get(pk=task["page"]["id"]), 0, {0: "odes by Keats and Helen"}, admin.user)
    before_the_job = admin.get(f"{team.path}names/{Name.objects.get(name='Helen').pk}/mentions/")
    assert before_the_job["mentions"][0]["text"]["words"] == "Helen"
    assert team.counts(by="books") == {"Keats": 2, "Helen": 1}

    admin.post(f"{team.path}authority/{helen.pk}/merge/", into=ellen.pk)
    assert team.counts() == {"Keats": 2, "Ellen": 1}
    admin.post(f"{team.path}operations/{team.report('operations')['operations'][0]['id']}/undo/")
    assert team.counts() == {"Keats": 2, "Helen": 1}
    admin.post(f"{team.path}authority/{helen.pk}/merge/", into=ellen.pk)
    assert team.counts() == {"Keats": 2, "Ellen": 1}
    assert IndexedMention.objects.filter(pk=other_row).exists()
    assert Job.objects.filter(kind="index_names").latest("pk").message == "Indexed 1 book."

    poet = team.entity("John Keats", aliases=["Keats"], type="person")
    team.entity("Keats", type="LOC")
    assert team.counts() == {"John Keats": 2, "Ellen": 1}
    poet.name = "J. Keats"
    poet.save()
    team.admin.post(f"{team.path}labels/{team.labels['PER']}/merge/", into=team.labels["MISC"])
    poet.type = ""
    poet.save()
    assert team.counts(label=team.labels["MISC"]) == {"J. Keats": 2, "Ellen": 1}

    team.answer(admin, task, "undone", base_revision=1)
    assert team.counts() == {"J. Keats": 1}
    remove_book(Book.objects.get(identifier="other"))
    assert team.counts() == {}
    assert not Name.objects.exists()


def test_an_import_and_its_undoing_reach_the_index(admin):
    team = NamesTeam(admin, collections=[])
    spans = [{"start": start, "end": start + 5, "label": "PER", "link": "Q1"} for start in (0, 9)]
    import_answers(team, {"ann.jsonl": json.dumps({"text": "Lizzy is Eliza", "spans": spans})})
    assert [(name["link"], name["linked"]) for name in team.names().values()] == [("Q1", 2)]
    admin.post(f"{team.path}operations/{team.report('operations')['operations'][0]['id']}/undo/")
    assert team.counts() == {}


def test_a_project_with_no_index_gets_one_when_it_is_read(admin):
    team = NamesTeam(admin, ["so Helen sang"])
    team.link(admin)
    Job.objects.all().delete()
    assert not NameIndex.objects.exists()
    assert admin.get(team.path + "names/index/")["updating"]["state"] == "queued"
    admin.get(team.path + "names/export/names.csv", 409)
    assert team.counts() == {"Helen": 1}
    assert team.read("index/")["updating"] is None


@pytest.mark.parametrize("most_listed", [0, 100])
def test_a_blind_reader_learns_nothing_of_a_colleagues_links(admin, monkeypatch, most_listed):
    monkeypatch.setattr("entities.names.selection._MOST_LISTED", most_listed)
    team = NamesTeam(admin, ["so Lizzy met Darcy"] * 2, overlap_share=1)
    team.tag("book")
    task = team.link(team.add("ann"), Lizzy=team.entity("Elizabeth Bennet"))
    elizabeth = team.names(team.add("rae", "researcher"), blind=True)["Elizabeth Bennet"]
    assert elizabeth["mentions"] == 2

    # The model's Lizzy is hidden too, since it follows Ann's link.
    assert team.counts(blind=True) == {"Darcy": 1}
    assert team.counts(blind=True, q="lizzy") == {}
    assert [node["name"]["name"] for node in team.read("network/", blind=True)["nodes"]] == ["Darcy"]
    assert [row["name"] for row in team.table("mentions.csv?blind=true")] == ["Darcy"]
    team.read(f"{elizabeth['id']}/", expect=404, blind=True)
    team.read(f"pages/{task['page']['id']}/", expect=409, blind=True)
    assert team.read("index/")["hidden_pages"] == 1

    assert team.counts() == {"Darcy": 2, "Elizabeth Bennet": 2}
    assert team.read("index/")["hidden_pages"] == 0, "looking was recorded"


def test_a_colleagues_own_entity_is_not_given_away_by_the_models_mentions(admin):
    add_book("other", ["so Helen met Paris"], collection="Others")
    team = NamesTeam(admin, ["so Helen sang"], overlap_share=1, links_spans=True)
    team.tag("other")
    ann = team.add("ann")
    made = ann.post(team.path + "authority/", name="Helen of Troy", aliases=["Helen"])
    assert team.counts(blind=True) == {"Helen": 1, "Paris": 1}
    team.link(ann, Helen=Entity.objects.get(link=made["link"]))
    assert team.counts(blind=True) == {"Paris": 1}
    assert team.counts() == {"Helen of Troy": 2, "Paris": 1}


def test_another_collection_is_left_out_for_those_who_may_not_read_it(admin):
    add_book("other", ["so Helen met Paris"], collection="Others")
    team = NamesTeam(admin, ["so Helen sang"])
    team.tag("book", "other")
    rae = team.add("rae", "researcher")
    assert team.counts() == {"Helen": 2, "Paris": 1}
    assert team.counts(rae) == {"Helen": 1}
    assert team.read(f"{team.names()['Helen']['id']}/mentions/", rae)["total"] == 1
    team.read(f"{team.names()['Paris']['id']}/counts/", rae, 404)
    assert [book["title"] for book in team.read("index/", rae)["books"]] == ["book"]


def test_a_blind_readers_search_ignores_punctuation_as_anyone_elses_does(admin):
    add_book("other", ["so Mr. Darcy met Lizzy"], collection="Others")
    team = NamesTeam(admin, ["so Eliza sang"], overlap_share=1)
    team.tag("other")
    team.link(team.add("ann"), Eliza=team.entity("Lizzy", shared=True))
    assert team.counts(blind=True, q="mr darcy") == {"Mr. Darcy": 1}
    assert team.counts(blind=True, q="lizzy") == {"Lizzy": 1}
    assert team.counts(blind=True, q="eliza") == {}, "only the hidden page has that wording"
    assert team.counts(q="eliza") == {"Lizzy": 2}


def test_a_title_on_the_page_before_belongs_to_the_name(admin):
    team = NamesTeam(admin, ["so came aunt", "Polly , and aunt Polly sat"])
    team.tag("book")
    wordings = team.read(f"{team.names()['aunt Polly']['id']}/")["wordings"]
    assert [(each["words"], each["mentions"]) for each in wordings] == [("aunt Polly", 2)]


def test_a_wording_ignores_accents_as_the_authority_list_does():
    assert {wording_key(words) for words in ("Hélène", "HELENE'S", "Helene’s")} == {words_key("Helene")}
