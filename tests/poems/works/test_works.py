import csv
import io
import json

import pytest

from corpus.models import Book
from jobs.actions import enqueue
from poems.job_kinds import find_reprints
from poems.models import Poem
from poems.storing import store_poems
from poetry_model.finder.poems import FoundPoem, Part
from tests.support.poem_editing import ROLES, Editor, add_anthology, find
from tests.support.poems import FERRY, ORCHARD, SAILOR, lines_of
from tests.support.searching import add_poems
from tests.support.team import Member, Team, run_jobs

VARIANT = FERRY.replace("six,", "five;").replace("The ferryman", "THE FERRYMAN")
SONG = "Two lines of another song\nThat nobody else has sung"


def compare():
    enqueue(find_reprints, "poems", {})
    run_jobs()


def poem_of(book, number=1):
    return Poem.objects.get(book__identifier=book, number=number)


def work_of(book, number=1):
    return poem_of(book, number).work_id


def cut(identifier, *texts):
    """Store these as the poems of the book's first page."""
    book = Book.objects.get(identifier=identifier)
    found = [FoundPoem("", text, 1, False, [Part(0, [place])]) for place, text in enumerate(texts)]
    store_poems(book.pk, [book.pages.earliest("index").pk], found, "a test")


def ranking(member, **query):
    return [(work["first_line"][:9], work["books"]) for work in member.get("works/", **query)["works"]]


def join(member, work, other):
    return member.post(f"works/{work}/join/", work=other)["decisions"][0]["id"]


def split(member, *poems):
    return member.post(f"works/{poems[0].work_id}/split/", poems=[poem.pk for poem in poems])["decisions"][0]["id"]


def undo(member, decision, expect=None):
    member.post(f"works/decisions/{decision}/undo/", expect)


@pytest.fixture
def books(admin):
    add_poems("odes", [FERRY, ORCHARD], year=1850, title="=Odes")
    add_poems("report", [lines_of(FERRY, 0, 4), lines_of(FERRY, 4, 8)], year=1900)
    collection = add_poems("songs", [SAILOR, VARIANT], year=1820)
    compare()
    return collection


def test_works_count_books_and_tell_whole_printings_from_excerpts(admin, books):
    ferry, *others = admin.get("works/", collection=books.pk)["works"]
    assert (ferry["books"], ferry["whole_books"], ferry["years"], len(others)) == (3, 2, [1820, 1850, 1900], 2)
    printings = admin.get(f"works/{ferry['id']}/")["printings"]
    assert [each["extent"] for each in printings] == ["whole", "whole", "excerpt", "excerpt"]
    listed = admin.get(f"collections/{books.pk}/poems/")["poems"][2]
    assert (listed["work"], listed["books"], listed["excerpt"], listed["printings"]) == (ferry["id"], 3, True, 4)


def test_works_are_ranked_and_filtered(admin, books):
    assert ranking(admin, order="latest") == [("The ferry", 3), ("When all ", 1), ("A sailor ", 1)]
    assert ranking(admin, order="earliest") == [("The ferry", 3), ("A sailor ", 1), ("When all ", 1)]
    assert ranking(admin, order="span", min_books=2) == [("The ferry", 3)]
    assert ranking(admin, q="five") == [("The ferry", 3)]
    assert ranking(admin, year_from=1840, limit=1) == [("The ferry", 2)]


def test_two_printings_are_set_side_by_side(admin, books):
    route = f"works/comparison/{poem_of('odes').pk}/{poem_of('songs', 2).pk}/"
    assert [line["status"] for line in admin.get(route)["lines"][:3]] == ["changed", "same", "changed"]
    first, _, third, *_ = admin.get(route, ignore_case=True, ignore_punctuation=True)["lines"]
    assert [each["text"] for each in first["right"]["stretches"] if each["differs"]] == ["five"]
    assert third["status"] == "same"


def test_nothing_of_a_hidden_collection_is_counted_or_shown(admin, books):
    team = Team(admin)
    researcher = team.add("r", "researcher")
    add_poems("secret", [FERRY, "A secret line of verse"], collection="Private", year=1700)
    compare()
    ferry = work_of("odes")
    decision = join(admin, ferry, work_of("secret", 2))
    assert ranking(admin, collection=books.pk, everywhere=True)[0][1] == 4
    assert ranking(admin, collection=books.pk)[0][1] == 3
    seen = [researcher.get(f"works/{ferry}/"), researcher.get("works/", everywhere=True)]
    assert "secret" not in json.dumps(seen) + researcher.download("works/export/works.jsonl").decode()
    assert (seen[0]["summary"]["years"], seen[0]["decisions"]) == ([1820, 1850, 1900], [])
    researcher.get(f"works/comparison/{poem_of('odes').pk}/{poem_of('secret').pk}/", expect=404)
    researcher.post(f"works/{ferry}/split/", 409, poems=[poem_of("secret").pk])
    undo(researcher, decision, expect=404)
    for person in (team.add("a"), Member("outsider")):
        assert (ranking(person), person.download("works/export/works.jsonl")) == ([], b"")


def test_a_join_keeps_both_ids_alive_and_its_undo_gives_them_back(admin, books):
    orchard = work_of("odes", 2)
    ferry = work_of("odes")
    decision = join(admin, orchard, ferry)
    assert join(admin, orchard, ferry) == decision
    compare()
    joined = admin.get(f"works/{ferry}/")
    assert (joined["summary"]["id"], len(joined["printings"])) == (orchard, 5)
    undo(admin, decision)
    undo(admin, decision)
    assert (work_of("odes", 2), work_of("odes"), work_of("report")) == (orchard, ferry, ferry)
    (undone,) = admin.get(f"works/{ferry}/")["decisions"]
    assert (undone["action"], undone["made_by"], undone["undone_by"]) == ("join", "admin", "admin")


def test_undoing_an_earlier_join_leaves_a_later_one(admin, books):
    ferry = work_of("odes")
    orchard = work_of("odes", 2)
    sailor = work_of("songs")
    first = join(admin, orchard, ferry)
    join(admin, sailor, orchard)
    undo(admin, first)
    assert (work_of("odes", 2), work_of("songs"), work_of("odes")) == (sailor, sailor, ferry)


def test_a_split_outlasts_comparisons_and_a_later_printing_goes_with_its_like(admin, books):
    ferry = work_of("odes")
    decision = split(admin, poem_of("report", 1), poem_of("report", 2))
    new = work_of("report")
    add_poems("later", [lines_of(FERRY, 0, 4), FERRY])
    compare()
    assert new != ferry
    assert [work_of("report", 2), work_of("later", 1), work_of("later", 2), work_of("odes")] == [new, new, ferry, ferry]
    assert not poem_of("report").excerpt
    undo(admin, decision)
    assert admin.get(f"works/{new}/")["summary"]["id"] == work_of("report") == ferry


def test_a_split_needs_printings_on_both_sides(admin, books):
    route = f"works/{work_of('odes', 2)}/split/"
    admin.post(route, 400, poems=[poem_of("odes", 2).pk])
    admin.post(route, 400, poems=[])
    admin.post(route, 409, poems=[poem_of("odes").pk])


def test_decisions_and_ids_outlast_new_cuts_of_the_poems(admin, books):
    ferry = work_of("odes")
    split(admin, poem_of("report", 1))
    alone = work_of("report", 1)
    join(admin, ferry, work_of("songs"))
    cut("report", "A new poem comes before it", lines_of(FERRY, 0, 3).replace("e", "c", 2))
    cut("songs", lines_of(SAILOR, 1, 6))
    for _ in range(2):
        assert (work_of("odes"), work_of("report", 2), work_of("songs")) == (ferry, alone, ferry)
        compare()


def test_a_poem_that_is_removed_or_merged_has_its_work_again_when_it_returns(admin, books):
    cut("songs", SAILOR, SONG)
    before = [work_of("songs", 1), work_of("songs", 2)]
    cut("songs", f"{SAILOR}\n{SONG}")
    assert admin.get(f"works/{before[1]}/")["summary"]["id"] == before[0]
    cut("songs")
    admin.get(f"works/{before[0]}/", expect=404)
    cut("songs", SAILOR, SONG)
    assert [admin.get(f"works/{work_of('songs', number)}/")["summary"]["id"] for number in (1, 2)] == before


def test_two_joined_poems_that_are_run_together_do_not_link_their_works(admin, books):
    cut("songs", SAILOR, SONG)
    join(admin, work_of("odes", 1), work_of("songs", 1))
    join(admin, work_of("odes", 2), work_of("songs", 2))
    cut("songs", f"{SAILOR}\n{SONG}")
    assert work_of("songs") == work_of("odes", 1) != work_of("odes", 2)
    cut("songs", SAILOR, SONG)
    assert work_of("songs", 2) == work_of("odes", 2)


def test_a_join_outlasts_the_poem_editor_and_a_new_finder(admin, books):
    anthology = add_anthology()
    work = work_of("odes", 2)
    join(admin, work, work_of("anthology", 3))
    Editor(admin, anthology).open(0, 1).roles({3: "poem-start"})
    find(anthology, [*ROLES[:2], "rpvvvv", ROLES[3]])
    assert Poem.objects.get(book=anthology, text__startswith="A sailor").work_id == work
    assert not Poem.objects.filter(work=None).exists()


def test_a_work_keeps_its_id_when_its_first_books_are_deleted(admin, books):
    ferry = work_of("odes")
    for identifier in ("odes", "songs"):
        admin.send("delete", f"books/{poem_of(identifier).book_id}/")
    compare()
    assert ferry in {work_of("report", 1), work_of("report", 2)}
    assert not Poem.objects.filter(excerpt=True).exists()


def test_a_book_with_a_decision_in_force_is_not_deleted_unasked(admin, books):
    decision = split(admin, poem_of("report", 1))
    route = f"/api/books/{poem_of('report').book_id}/"
    assert "1 poem correction" in admin.client.delete(route).json()["detail"]
    undo(admin, decision)
    assert admin.client.delete(route).status_code == 204


def test_the_export_has_one_row_a_work_with_a_checked_printing_first(admin, books):
    def ferry_row():
        (row,) = map(json.loads, admin.download("works/export/works.jsonl?min_books=2").splitlines())
        return row

    assert (ferry_row()["text"], len(ferry_row()["printings"])) == (VARIANT, 4)
    Poem.objects.filter(pk=poem_of("odes").pk).update(checked_by=admin.user, checked_at="2030-01-01T00:00Z")
    assert (ferry_row()["text"], ferry_row()["checked"], ferry_row()["work"]) == (FERRY, True, work_of("odes"))
    rows = list(csv.DictReader(io.StringIO(admin.download("works/export/works.csv").decode("utf-8-sig"))))
    assert (len(rows), rows[0]["book_title"], rows[0]["printed_in"]) == (3, "'=Odes", "songs; odes; report")
