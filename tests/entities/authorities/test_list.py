"""Making, finding, guessing and changing entities."""

import pytest

from annotations.authorities.actions import add_imported_entities
from annotations.authorities.descriptions import Description
from annotations.authorities.keys import id_key
from operations.recording import record
from tests.support.undoing import operations, undo


def test_the_search_ignores_case_and_accents_and_finds_aliases_and_ids(team):
    team.share("Hélène of Troy", aliases=["Tyndaris"], outside_ids=["http://www.wikidata.org/entity/Q164061"])
    team.share("Æneas")
    team.share("Zeus 100%")
    assert team.names(team.ann) == ["Æneas", "Hélène of Troy", "Zeus 100%"]
    for typed in ("TROY helen", "tynd", "q164061", "https://www.wikidata.org/wiki/Q164061"):
        assert team.names(team.ann, q=typed) == ["Hélène of Troy"]
    assert team.names(team.ann, q="aeneas") == ["Æneas"]
    assert team.names(team.ann, q="_") == []
    assert team.names(team.ann, offset=1, limit=1) == ["Hélène of Troy"]
    assert team.admin.get(team.path)["links_spans"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Q42", "wd:Q42"), ("https://d-nb.info/gnd/11854899X", "GND 11854899x"), ("http://viaf.org/viaf/7/", "viaf:7")],
)
def test_an_outside_id_has_several_spellings(first, second):
    assert id_key(first) == id_key(second)


def test_a_double_submit_makes_one_entity_and_a_homonym_is_made_on_purpose(team):
    first = team.make(team.ann, "Helen")
    assert team.make(team.ann, " helen ") == first
    assert "Give a note" in team.make(team.ann, "Helen", expect=400, homonym=True)["detail"]
    other = team.make(team.ann, "Helen", homonym=True, note="Poe's")
    assert team.make(team.ann, "Helen", homonym=True, note="Poe's") == other
    assert len({first["link"], other["link"], team.make(team.ann, "Helen", type="LOC")["link"]}) == 3
    team.make(team.ann, " ", expect=400)
    team.make(team.ann, "Paris", expect=403, shared=True)


def test_namesakes_with_different_ids_in_one_list_stay_apart(team):
    troy = team.make(team.ann, "Helen", outside_ids=["Q1"])
    assert team.make(team.bob, "Helen", outside_ids=["Q2"])["link"] != troy["link"]
    assert team.make(team.ann, "Helen", outside_ids=["gnd:5"])["link"] == troy["link"]


def test_guesses_allow_for_ocr_short_forms_and_the_labels_type(team):
    team.share("Paris", type="LOC", note="city")
    team.share("Paris", note="prince")
    team.share("Elizabeth Bennet", aliases=["Lizzy"])
    team.share("Jane Bennet")
    for words in ("Lizzy", "Eliza-\nbeth", "EIizabeth Bcnnet", "Miss Elizabeth"):
        assert team.guesses(team.ann, words)[0] == "Elizabeth Bennet"
    assert team.guesses(team.ann, "Zeus") == []
    assert team.guesses(team.ann, "Lizzy", q="ja") == ["Jane Bennet"]
    for label, note in (("LOC", "city"), ("PER", "prince")):
        assert team.ann.get(team.authority + "guesses/", words="Paris", label=team.labels[label])[0]["note"] == note


def test_a_guess_says_how_well_it_fits(team):
    bennet = team.share("Mr. Bennet")
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[2], {"Nell": bennet})

    def fit(words, **query):
        (guess,) = team.ann.get(team.authority + "guesses/", words=words, page=tasks[0]["page"]["id"], **query)
        return guess["fit"]

    assert [fit(words) for words in ("Nell", "MR BENNET", "Bennet")] == ["linked", "same", "part"]
    assert [fit(words) for words in ("Mr. Bcnnet", "Mrs. Bennet", "Zeus")] == ["similar", "none", "none"]
    assert fit("Zeus", q="ben") == "part"


@pytest.mark.parametrize("how", ["link", "draft"])
def test_the_best_guess_is_what_this_person_linked_the_words_to(team, how):
    helen = team.share("Helen of Troy")
    team.share("Nell")
    tasks = team.tasks(team.ann)
    getattr(team, how)(team.ann, tasks[2], {"Nell": helen})
    page = tasks[0]["page"]["id"]
    assert team.guesses(team.ann, "NELL", page=page) == ["Helen of Troy", "Nell"]
    assert team.guesses(team.ann, "she", page=page) == ["Helen of Troy"]
    assert team.guesses(team.bob, "Nell", page=page) == ["Nell", "Helen of Troy"]


def test_edits_and_deletions_can_be_undone(team):
    helen = team.share("Helen")
    path = f"{team.authority}{helen['id']}/"
    team.admin.patch(path, name="Helena", note="Of Troy")
    assert team.guesses(team.ann, "Helena") == ["Helena"]
    assert team.admin.patch(path, name="Helena")["operation"] is None
    team.admin.patch(path, note="Of Sparta")
    assert undo(team, 1)["kept"] == {"change": 1}
    assert team.ann.get(team.authority)["entities"] == [helen | {"note": "Of Sparta"}]
    team.admin.send("delete", path)
    assert team.names(team.ann) == team.guesses(team.ann, "Helen") == []
    team.admin.patch(path, expect=409, name="Gone")
    undo(team)
    assert team.guesses(team.ann, "Helen") == ["Helen"]


@pytest.mark.parametrize("how", ["link", "draft"])
def test_a_used_entity_is_neither_deleted_nor_taken_back(team, how):
    helen = team.share("Helen")
    getattr(team, how)(team.ann, team.tasks(team.ann)[0], {"Helen": helen})
    team.admin.send("delete", f"{team.authority}{helen['id']}/", expect=409)
    assert undo(team)["kept"] == {"entity": 1}
    assert team.admin.get(team.path)["links_spans"]


def test_two_shared_entities_cannot_have_one_outside_id(team):
    team.share("Helen", outside_ids=["Q1"])
    refusal = team.admin.patch(f"{team.authority}{team.share('Nell')['id']}/", expect=409, outside_ids=["wd:Q1"])
    assert refusal["detail"].startswith("Helen has the outside id")


def test_imported_links_become_entities_unless_the_list_has_them(team):
    helen = team.share("Helen", outside_ids=["http://www.wikidata.org/entity/Q1"])
    operation = record(team.project.job_subject, "import", "Imported.", None)
    described = {"Q1": Description("Helena"), "Q90": Description("Paris"), "x7": Description("")}
    for _ in range(2):
        links = add_imported_entities(team.project, described, operation, None)
    assert links == {"Q1": helen["link"], "Q90": "Q90", "x7": "x7"}
    assert team.names(team.admin) == ["Helen", "Paris", "x7"]
    assert team.names(team.admin, q="wd:Q90") == ["Paris"]
    assert operations(team)[0]["summary"] == "Imported."
    assert undo(team)["taken_back"] == {"entity": 2}
    assert team.names(team.admin) == ["Helen"]
