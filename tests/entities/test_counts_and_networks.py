"""Counting names by poem, poet and decade, and their networks."""

import io

import networkx as nx
import pytest

from annotations.models import RelationLabel
from corpus.models import Book
from entities.indexing.job_kinds import update_now
from poems.models import Poem, Work
from tests.support.names import NamesTeam
from tests.support.team import add_book, run_jobs


def test_a_reprinted_poem_counts_once_and_undated_books_stand_apart(admin):
    text = "to Helen\nsweet Helen , and Paris\nby Poe\nof Troy\nand Helen"
    for book in ("first", "again", "undated"):
        add_book(book, [text])
    team = NamesTeam(admin)
    run_jobs()
    Poem.objects.all().delete()
    reprinted = Work.objects.create()
    for identifier, year in (("first", 1851), ("again", 1859), ("undated", None)):
        Book.objects.filter(identifier=identifier).update(year=year)
        book = Book.objects.get(identifier=identifier)
        same = {"score": 1, "embedded": False}
        poem = book.poems.create(number=1, title="to Helen", author="Poe", work=reprinted, **same)
        poem.parts.create(page=book.pages.get(), lines=[1], title_lines=[0], author_lines=[2])
    poem = book.poems.create(number=2, text="of Troy\nand Helen", work=Work.objects.create(), **same)
    poem.parts.create(page=book.pages.get(), lines=[3, 4], title_lines=[])
    team.tag("first", "again", "undated")

    assert team.counts(by="poems") == {"Helen": 2, "Paris": 1, "Troy": 1}
    assert team.counts(by="printings") == {"Helen": 4, "Paris": 3, "Troy": 1}
    decades = team.read("decades/", in_each=1)["decades"]
    assert [(each["decade"], each["printings_read"], each["counts"]) for each in decades] == [
        ("1850", 2, [1, 1, 0]),
        ("undated", 2, [2, 1, 1]),
    ]
    assert [[leader["name"] for leader in each["leaders"]] for each in decades] == [["Helen"], ["Helen"]]
    helen = team.names()["Helen"]["id"]
    poets = team.read(f"{helen}/counts/", per="poet")["rows"]
    assert [(row["title"], row["first_year"], row["last_year"], row["poems"], row["mentions"]) for row in poets] == [
        ("Poe", 1851, 1859, 1, 6),
        ("", None, None, 1, 1),
    ]
    assert team.read(f"{helen}/mentions/", poet="Poe", decade="1850")["total"] == 4
    assert team.read(f"{helen}/counts/", per="poem")["rows"][-1]["title"] == "of Troy"
    rows = team.table(f"counts-by-decade.csv?only={helen}")
    assert [(row["decade"], row["poems"], row["printings"]) for row in rows] == [
        ("1850", "1", "2"),
        ("undated", "2", "2"),
    ]
    assert [len(team.table(f"counts-by-{per}.csv")) for per in ("book", "poem", "poet")] == [12, 8, 4]
    assert [tie["weight"] for tie in team.read("network/", ties="poem")["ties"]] == [1, 1]

    Book.objects.filter(identifier="undated").update(year=1905)
    update_now(team.project)
    assert team.counts(by="poems", decade="1900") == {"Helen": 2, "Paris": 1, "Troy": 1}


def ties_of(team, **query):
    network = team.read("network/", **query)
    names = {node["name"]["id"]: node["name"]["name"] for node in network["nodes"]}
    return {"-".join(sorted([names[tie["source"]], names[tie["target"]]])): tie["weight"] for tie in network["ties"]}


def test_each_window_ties_its_own_names(admin):
    pages = ["CHAPTER I\n\nAnn met Bob and Bob. Cyril left.", "Ann met Bob.\n\nCHAPTER II\n\nDora slept."]
    team = NamesTeam(admin, pages)
    team.tag("book")
    assert ties_of(team, ties="sentence") == {"Ann-Bob": 2}
    assert ties_of(team, ties="chapter") == {"Ann-Bob": 1, "Ann-Cyril": 1, "Bob-Cyril": 1}
    assert ties_of(team, ties="page", size=2) == {"Ann-Bob": 2}
    assert ties_of(team, ties="page")["Ann-Dora"] == 1


@pytest.mark.parametrize("ending", ["graphml", "gexf"])
def test_networkx_reads_the_files_back(admin, ending):
    team = NamesTeam(admin, ["so Ann met Bob"])
    for label in ("loves", "wed"):
        RelationLabel.objects.create(project=team.project, name=label)
    ann, bob = team.spans("so Ann met Bob", Ann=team.entity("Ann <&> \x02"))
    ann["relations"] = [{"label": label, "to": bob} for label in ("loves", "wed")]
    team.answer(admin, team.held_tasks(admin)[0], "labelled", spans=[ann, bob])
    run_jobs()

    def edges(ties):
        content = admin.download(f"{team.path}names/export/network.{ending}?ties={ties}")
        graph = getattr(nx, f"read_{ending}")(io.BytesIO(content))
        names = graph.nodes(data="label")
        return [(names[a], names[b], data["weight"], data.get("label")) for a, b, data in graph.edges(data=True)]

    assert edges("relation") == [("Ann <&> �", "Bob", 1, "loves"), ("Ann <&> �", "Bob", 1, "wed")]
    assert edges("sentence") == [("Ann <&> �", "Bob", 1, None)]
