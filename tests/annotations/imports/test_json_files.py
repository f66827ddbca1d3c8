"""doccano's and Label Studio's exports, uploaded to a project."""

import json

import pytest

from tests.support.files import zipped
from tests.support.team import SpanTeam, import_answers

TEXT = "John Keats wrote."
KEATS = {"start": 0, "end": 10, "text": "John Keats"}


@pytest.fixture
def team(admin):
    return SpanTeam(admin, collections=[])


def studio_export(text, *values):
    results = [{"id": "a", "type": next(reversed(value)), "value": value} for value in values]
    return json.dumps([{"id": 1, "data": {"text": text}, "annotations": [{"result": results}]}])


def test_work_that_comes_back_from_doccano_is_by_its_files_names(team):
    def row(start):
        return json.dumps({"id": 1, "text": TEXT, "user": "ann", "label": [[start, 10, "PER"]], "Comments": []})

    import_answers(team, {"export.zip": zipped({"bob.jsonl": row(0), "carol.jsonl": row(5)})})
    assert team.marked() == {"bob": [("John Keats", "PER")], "carol": [("Keats", "PER")]}


@pytest.mark.parametrize("dry_run", [True, False])
def test_the_report_names_what_was_not_read_and_refuses_a_path(team, dry_run):
    minimal = {"text": "John Keats slept.", "source": "odes.txt", "id": 2, "ner": [KEATS | {"labels": ["PER"]}]}
    contents = {
        "taxonomy.json": studio_export(TEXT, KEATS | {"taxonomy": [["PER", "Poet"]]}, {"rating": 3}),
        "minimal.json": json.dumps([minimal | {"annotation_id": 1}]),
        "paths.json": studio_export("/data/upload/7/odes.txt", {"start": 0, "end": 4, "labels": ["PER"]}),
    }
    report = import_answers(team, contents, dry_run=dry_run)
    (refusal,) = report["failed"]
    assert (refusal["file"], "holds a path" in refusal["cause"]) == ("paths.json", True)
    notes = "\n".join(report["notes"])
    assert "Other kinds of result left out: 1 (rating)" in notes
    assert "Metadata left out: 1 (source)" in notes
    assert "Class labels" not in notes
    marked = sorted(span for spans in team.marked().values() for span in spans)
    assert marked == ([] if dry_run else [("John Keats", "PER"), ("John Keats", "PER/Poet")])
