import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command

from corpus.actions import collection_named
from corpus.models import Book
from jobs.actions import enqueue
from jobs.models import Job
from jobs.running import drain
from poems.job_kinds import find_reprints
from tests.support.poems import FERRY, ORCHARD, PROSE, QUOTED_LINES, QUOTING, set_in
from tests.support.releases import gold_of, opened, release
from tests.support.team import Member, Team, add_book, run_jobs


@pytest.fixture
def route(admin):
    add_book("odes", [set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD.")], title="=Odes")
    return f"collections/{add_book('report', [PROSE, QUOTING]).pk}/"


def test_each_new_book_gets_its_own_job_and_its_poems_can_then_be_browsed(admin, route):
    assert (admin.get(route + "poems/")["unsearched"], Job.objects.filter(kind="find_poems").count()) == (2, 2)
    run_jobs()
    found = admin.get(route + "poems/")
    assert [(poem["title"], poem["leaves"], poem["printings"]) for poem in found["poems"]] == [
        ("THE FERRY.", [1], 2),
        ("THE ORCHARD.", [3], 1),
        ("", [2], 2),
    ]
    assert [
        admin.get(route + "poems/", **query)["total"]
        for query in ({"q": "ROBIN odes"}, {"only": "reprinted"}, {"q": "%"})
    ] == [1, 2, 0]
    (quoted,) = admin.get(route + "poems/", only="embedded")["poems"]
    poem = admin.get(f"books/{quoted['book']['id']}/poems/1/")
    assert [box[1] for box in poem["pages"][0]["boxes"]] == [100 + 40 * line for line in QUOTED_LINES]
    assert [each["title"] for each in poem["reprints"]] == ["THE FERRY."]


def test_the_export_has_text_book_leaves_and_boxes_with_or_without_a_worker(admin, route, tmp_path):
    call_command("export_poems", "books", out=tmp_path / "all.jsonl")
    ferry, orchard, quoted = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert (ferry["book"], ferry["text"], ferry["leaves"], ferry["pages"][0]["boxes"][0]) == (
        "odes",
        FERRY,
        [1],
        [160, 180, 500, 210],
    )
    assert (orchard["reprint"], quoted["reprint"] == ferry["reprint"] is not None) == (None, True)
    run_jobs()
    rows = list(csv.DictReader(io.StringIO(admin.download(route + "export/poems.csv").decode("utf-8-sig"))))
    assert (len(rows), rows[0]["text"], rows[0]["book_title"]) == (3, FERRY, "'=Odes")


def test_an_annotator_is_not_shown_what_the_finder_thinks(admin, route):
    run_jobs()
    team = Team(admin)
    book = admin.get(route + "poems/")["poems"][0]["book"]["id"]
    for person, status in ((team.add("a"), 403), (Member("outsider"), 404), (team.add("r", "researcher"), 200)):
        paths = (route + "poems/", route + "export/poems.jsonl", f"books/{book}/poems/1/")
        assert [person.client.get(f"/api/{path}").status_code for path in paths] == [status] * 3


def test_a_page_reprinted_from_a_training_page_is_left_out_of_test_unless_an_admin_keeps_it(admin, route):
    team = Team(admin)
    run_jobs()
    team.finish(admin, "PROSE")
    bundle = opened(team, release(team, "v0"))
    assert ("report", 2) not in {(row["book"], row["leaf"]) for row in gold_of(bundle)}
    assert json.loads(bundle.read("manifest.json"))["left_out"] == {"reprinted": 1}

    bundle = opened(team, release(team, "v1", keep_reprints=True))
    rows = [json.loads(line) for line in bundle.open("reprints.jsonl")]
    assert [(row["book"], row["leaf"], row["split"]) for row in rows] == [("odes", 1, "train"), ("report", 2, "test")]
    assert "reprinted in another split: 2" in bundle.read("README.md").decode()


def test_a_release_admits_to_books_whose_reprints_are_not_yet_known(admin, route):
    team = Team(admin)
    team.finish(admin, "PROSE")
    admin.post(team.path + "releases/", name="v1")
    enqueue(find_reprints, "poems", {}, delay=timedelta(hours=1))
    drain("imports")
    assert team.project.releases.get().manifest["books_not_searched_for_reprints"] == 2


def test_a_poem_is_no_reprint_once_its_other_printing_is_deleted(admin, route):
    run_jobs()
    admin.send("delete", f"books/{admin.get(route + 'poems/')['poems'][0]['book']['id']}/")
    run_jobs()
    assert admin.get(route + "poems/", only="reprinted")["total"] == 0


def test_the_filter_for_reprints_follows_peoples_works_and_counts_only_books_that_the_viewer_may_see(admin, route):
    def reprinted(member):
        titles = sorted(poem["title"] for poem in member.get(route + "poems/", only="reprinted")["poems"])
        assert member.download(route + "export/poems.jsonl?only=reprinted").count(b"\n") == len(titles)
        return titles

    researcher = Team(admin).add("r", "researcher")
    run_jobs()
    works = {poem["title"]: poem["work"] for poem in admin.get(route + "poems/")["poems"]}
    admin.post(f"works/{works['THE FERRY.']}/join/", work=works["THE ORCHARD."])
    assert reprinted(researcher) == ["", "THE FERRY.", "THE ORCHARD."]
    Book.objects.filter(identifier="report").update(collection=collection_named("Private"))
    assert (reprinted(researcher), reprinted(admin)) == ([], ["THE FERRY.", "THE ORCHARD."])
