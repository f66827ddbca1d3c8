"""Whose work an imported file is, and which book its texts go into."""

import json

import pytest

from annotations.models import Gold
from corpus.models import Page
from jobs.models import Job
from tests.support.files import zipped
from tests.support.team import SpanTeam, Team, import_answers
from tests.support.undoing import undo
from tests.support.webanno import project_export


@pytest.fixture
def team(admin):
    return SpanTeam(admin, collections=[])


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def exported(text, **more):
    return lines({"id": 1, "text": text, "label": [[0, 3, "PER"]], "Comments": []} | more)


def by_doccano_user(text, user=1):
    return lines({"text": text, "annotations": [{"start_offset": 0, "end_offset": 3, "label": "PER", "user": user}]})


def by_label_studio_user(text, user=1):
    result = [{"type": "labels", "value": {"start": 0, "end": 3, "labels": ["PER"]}}]
    return json.dumps([{"data": {"text": text}, "annotations": [{"completed_by": user, "result": result}]}])


def counts(team):
    return {name: len(spans) for name, spans in team.marked().items()}


def test_a_project_export_comes_in_with_its_people_and_its_unread_texts(team, admin):
    contents = {"poets.zip": zipped(project_export())}
    preview = import_answers(team, contents, dry_run=True)
    assert any(note.startswith("Other files of the project export left out: 4") for note in preview["notes"])
    assert import_answers(team, contents)["failed"] == []
    warnings = Job.objects.get(pk=preview["job"]["id"]).result["warnings"]
    assert [name for name in ("ode.txt/ann", "tale.txt/ben") if name in str(warnings)] == ["tale.txt/ben"]
    assert counts(team) == {"ann": 4, "ben": 3, "CURATION_USER": 1}
    assert sorted(Page.objects.values_list("book__identifier", flat=True)) == ["hymn", "ode", "tale"]
    assert [task["page"]["text"] for task in team.held_tasks(admin, preload=3)] == ["Nobody read this"]
    assert [(pair["first"], pair["second"]) for pair in team.report("agreement")["pairs"]] == [("ann", "ben")]
    assert import_answers(team, contents)["job"]["message"] == "Already here: 5"


def test_a_curation_settles_its_page_and_is_undone_with_the_import(team):
    import_answers(team, project_export())
    (gold,) = Gold.objects.all()
    assert (gold.draw.page.text, [(span.start, span.end) for span in gold.spans.all()]) == (
        "Hunt left Pisa",
        [(10, 14)],
    )
    undo(team)
    assert (Gold.objects.count(), Page.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("files", "authors"),
    [
        ({"alice.jsonl": exported("Ada"), "bob.jsonl": exported("Kim")}, {"alice", "bob"}),
        ({"john.doe.jsonl": exported("Ada"), "john.roe.jsonl": exported("Ada")}, {"john.doe", "john.roe"}),
        ({"bob.jsonl": exported("Ada", user="ann"), "carol.jsonl": exported("Ada", user="ann")}, {"bob", "carol"}),
        ({"train.jsonl": exported("Ada"), "test.jsonl": exported("Kim")}, {"imported"}),
        ({f"{text}_{who}.jsonl": exported(text) for text in ("Ada", "Kim") for who in "xy"}, {"x", "y"}),
    ],
)
def test_doccanos_zip_has_a_file_for_each_person(team, files, authors):
    assert import_answers(team, {"export.zip": zipped(files)})["failed"] == []
    assert counts(team).keys() == authors


@pytest.mark.parametrize("later", [by_doccano_user("Kim"), by_label_studio_user("Kim"), by_label_studio_user("Ada")])
def test_a_number_that_is_already_here_is_asked_about(team, later):
    first = {"a.jsonl": by_doccano_user("Ada")}
    import_answers(team, first)
    assert import_answers(team, first)["job"]["message"] == "Already here: 1"
    assert "Who is who" in import_answers(team, {"b.json": later})["failed"][0]["cause"]
    assert import_answers(team, {"b.json": later}, people={"1": "kim"})["failed"] == []
    assert counts(team) == {"1": 1, "kim": 1}


@pytest.mark.parametrize(("who", "expected"), [("1", {"1": 3}), ("kim", {"1": 2, "kim": 1})])
def test_two_tools_in_one_upload_are_told_apart(team, who, expected):
    files = {
        "a.jsonl": by_doccano_user("Ada"),
        "b.jsonl": by_doccano_user("Eve"),
        "c.json": by_label_studio_user("Kim"),
    }
    (failure,) = import_answers(team, files, dry_run=True)["failed"]
    assert (failure["file"], "label-studio 1=NAME" in failure["cause"]) == ("c.json", True)
    assert import_answers(team, files, people={"label-studio 1": who})["failed"] == []
    assert counts(team) == expected


@pytest.mark.parametrize(
    ("places", "pages"),
    [
        ([{"leaves": [40]}, {"leaves": [41, 42]}], [("odes (poems)", 1, "Ode 0"), ("odes (poems)", 2, "Ode 1")]),
        ([{"leaf": 41}, {"leaf": 40}], [("odes", 40, "Ode 1"), ("odes", 41, "Ode 0")]),
        ([{"leaf": 40}, {"leaf": 40}], [("odes (texts)", 1, "Ode 0"), ("odes (texts)", 2, "Ode 1")]),
    ],
)
def test_a_books_name_never_stands_beside_invented_leaves(team, places, pages):
    rows = [{"text": f"Ode {number}", "book": "odes"} | place for number, place in enumerate(places)]
    import_answers(team, {"poems.jsonl": lines(*rows)})
    assert list(Page.objects.order_by("index").values_list("book__identifier", "leaf", "text")) == pages


def test_metadata_that_a_project_does_not_keep_is_named(team):
    report = import_answers(team, {"a.jsonl": lines({"text": "Ode", "year": 1819})}, dry_run=True)
    assert "Metadata left out: 1 (year)" in report["notes"][0]


def test_page_labels_find_their_book_in_any_case(admin):
    team = Team(admin, pages=1)
    assert import_answers(team, {"a.csv": "book,leaf,label\nBOOK,1,POETRY\n"})["failed"] == []
    assert [row["label"] for row in team.rows()] == ["POETRY"]
