"""The machine's grouping of names, as guesses at a span's link."""

from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ner_model.grouping.titles import ABBREVIATIONS, TITLES
from tests.support.linking import LinkTeam

TEXTS = [
    "Elizabeth Bennet walked out with Mr. Bennet, and met Jane Bennet.",
    "“Lizzy!” cried Mrs. Bennet, who had seen Elizabeth Gaskell.",
    "Jane was ill, and so poor Miss Bennet lay down. Elizabeth came in at last. How Miss Bennet had run!",
    *[f"Lizzy read {count} books." for count in range(3)],
]


@pytest.fixture
def team(admin):
    return LinkTeam(admin, TEXTS)


def guesses(team, member, task, words, **query):
    query |= {"words": words, "page": task["page"]["id"], "label": team.labels["PER"]}
    return member.get(team.authority + "guesses/", **query)


def best(*arguments, **query):
    return guesses(*arguments, **query)[0]["name"]


@pytest.mark.parametrize("how", ["link", "draft"])
def test_a_nickname_leads_to_what_this_person_linked_and_tells_nobody_else(team, how):
    heroine = team.share("The heroine")
    team.share("Elizabeth Gaskell")
    team.share("Lizard")
    anns, bobs = team.tasks(team.ann), team.tasks(team.bob)
    before = guesses(team, team.bob, bobs[1], "Lizzy")
    getattr(team, how)(team.ann, anns[0], {"Elizabeth Bennet": heroine})
    first, second = guesses(team, team.ann, anns[1], "Lizzy")[:2]
    assert (first["name"], first["fit"], second["name"]) == ("The heroine", "similar", "Elizabeth Gaskell")
    assert "you linked in this book" in first["reason"]
    assert guesses(team, team.bob, bobs[1], "Lizzy") == before
    assert before[0]["name"] == "Elizabeth Gaskell"


def test_names_in_the_list_are_grouped_with_the_words_even_without_a_page(team):
    for name in ("Mrs. Darcy", "Darcy, Fitzwilliam", "Margaret March"):
        team.share(name)
    assert team.guesses(team.ann, "Meg") == ["Margaret March"]
    assert team.guesses(team.ann, "Mr. Darcy")[0] == "Darcy, Fitzwilliam"


@pytest.mark.parametrize(("words", "fit"), [("Hclen", "similar"), ("Heaven", "none")])
def test_a_misread_name_fits_but_another_word_that_looks_like_it_does_not(team, words, fit):
    team.share("Helen of Troy")
    assert [guess["fit"] for guess in team.ann.get(team.authority + "guesses/", words=words)] == [fit]


def test_an_alias_outranks_the_grouping(team):
    team.share("Jane Bennet", aliases=["Miss Bennet"])
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[0], {"Elizabeth Bennet": team.share("Elizabeth Bennet")})
    assert best(team, team.ann, tasks[2], "Miss Bennet") == "Jane Bennet"


def test_an_ambiguous_name_goes_to_whoever_was_named_just_before_it(team):
    jane, elizabeth = team.share("Jane Bennet"), team.share("Elizabeth Bennet")
    task = team.tasks(team.ann)[2]
    team.draft(team.ann, task, {"Jane": jane, "Elizabeth": elizabeth, "Miss Bennet": None})
    assert best(team, team.ann, task, "Miss Bennet", start=TEXTS[2].index("Miss")) == "Jane Bennet"
    assert best(team, team.ann, task, "Miss Bennet", start=TEXTS[2].rindex("Miss")) == "Elizabeth Bennet"
    assert best(team, team.ann, task, "Miss Bennet", start=10_000) == "Jane Bennet"


def test_a_title_outside_the_span_tells_a_wife_from_her_husband(team):
    husband = team.share("Mr. Bennet")
    team.share("Mrs. Bennet")
    tasks = team.tasks(team.ann)
    spans = team.spans(tasks[0], {"Bennet": husband})[1:2]
    team.answer(team.ann, tasks[0], "labelled", None, spans=spans)
    first, second = guesses(team, team.ann, tasks[1], "Bennet")
    assert (first["name"], second["name"], second["fit"]) == ("Mrs. Bennet", "Mr. Bennet", "none")


def test_a_link_far_back_in_the_book_counts_and_costs_no_more_queries(team):
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[0], {"Elizabeth Bennet": team.share("The heroine")})
    counts = []
    for task in tasks[1:6]:
        team.link(team.ann, task, {})
        best(team, team.ann, tasks[5], "Lizzy")
        with CaptureQueriesContext(connection) as queries:
            assert best(team, team.ann, tasks[5], "Lizzy") == "The heroine"
        counts.append(len(queries))
    assert counts[-1] <= counts[0]


@pytest.mark.parametrize(("title", "fit"), [("Mrs.", "none"), ("Mr.", "linked")])
def test_a_title_outside_the_span_counts_when_the_linked_mention_is_far_back(admin, title, fit):
    team = LinkTeam(admin, ["Then Mr. Bennet left.", "So it went on. " * 1000 + f"Then {title} Bennet came."])
    tasks = team.tasks(team.ann)
    team.link(team.ann, tasks[0], {"Bennet": team.share("Mr. Bennet")})
    assert [guess["fit"] for guess in guesses(team, team.ann, tasks[1], "Bennet")] == [fit]


def test_the_workbench_knows_the_same_titles():
    source = (Path(__file__).parents[3] / "frontend/src/kinds/spans/editor/details/titles.ts").read_text("utf-8")
    rows = [row.split("/") for row in source.partition("SPELLINGS = `")[2].partition("`")[0].split()]
    in_workbench = {spelling: row[0].rstrip(".") for row in rows for spelling in row}
    on_server = {f"{word}." if word in ABBREVIATIONS else word: title.word for word, title in TITLES.items()}
    assert in_workbench == on_server
