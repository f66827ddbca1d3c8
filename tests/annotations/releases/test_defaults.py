"""What a release holds unless an admin asks otherwise, and that it is of the moment it was asked for."""

import json
import re

import pandas
import pytest

from active_learning.classifier.retraining import train_next_model
from tests.support.releases import gold_of, opened, release
from tests.support.searching import POEMS, Jury, add_poems
from tests.support.team import SpanTeam, Team, add_book, import_answers, run_jobs

TIME_OF_DAY = r"\d\d:\d\d:\d\d"


def manifest_of(release_zip):
    return json.loads(release_zip.read("manifest.json"))


def texts_of(release_zip):
    """By name, each file's name and content."""

    def content(name):
        if name.endswith(".parquet"):
            return pandas.read_parquet(release_zip.open(name)).to_json()
        return release_zip.read(name).decode()

    return {name: f"{name}\n{content(name)}" for name in release_zip.namelist()}


def files_with(pattern, release_zip):
    return [name for name, text in texts_of(release_zip).items() if re.search(pattern, text, re.IGNORECASE)]


def send_back(team, task):
    team.admin.post(f"{team.path}cases/{task['item']}/send-back/", tasks=[task["id"]], comment="Look again")


@pytest.fixture
def team(admin):
    """Five pages for two people. Both call the first four POETRY, and only Hopkins has answered the last."""
    team = Team(admin, pages=5, overlap_share=1)
    team.publish({"text": "Rhyme", "label": team.labels["POETRY"]})
    team.people = [team.add("Hopkins"), team.add("Rossetti")]
    team.tasks = team.work(team.people[0], ["POETRY"] * 5)
    team.work(team.people[1], ["POETRY"] * 4)
    return team


def test_a_page_that_waits_for_its_second_annotator_is_gold_only_if_an_admin_asks(team):
    usual = manifest_of(opened(team, release(team, "v1")))
    assert (usual["methods"], usual["left_out"]) == ({"agreed": 4}, {"unfinished": 1})
    assert team.report("releases/preview")["left_out"] == {"unfinished": 1}
    asked = manifest_of(opened(team, release(team, "v2", unfinished=True)))
    assert (asked["methods"], asked["left_out"]) == ({"agreed": 4, "single": 1}, {})


def test_qrels_leave_out_results_that_wait_for_their_second_judge(admin):
    add_poems("odes", list(POEMS.values()))
    jury = Jury(admin)
    jury.pool("sorrow", "bm25")
    _, *others = jury.finish(jury.add("Hopkins"), "MAYBE")
    jury.work(jury.add("Rossetti"), ["MAYBE"])
    queued = admin.post(jury.path + "releases/", name="v1")
    jury.send("queries/", "sea")
    run_jobs()
    release_zip = opened(jury, f"{jury.path}releases/{queued['id']}/")
    assert manifest_of(release_zip)["left_out"] == {"unfinished": len(others)}
    for name in ("qrels-lowest.txt", "qrels-adjudicated.txt"):
        assert len(release_zip.read(name).splitlines()) == 1
    assert b"sea" not in release_zip.read("queries.csv")


def test_a_page_that_was_sent_back_is_never_gold(team):
    send_back(team, team.tasks[0])
    assert manifest_of(opened(team, release(team, "v1", unfinished=True)))["left_out"] == {"sent-back": 1}


def test_a_decided_page_whose_only_answer_was_undone_is_counted_as_left_out(admin):
    team = Team(admin, pages=2)
    person = team.add("Hopkins")
    _, last = team.work(person, ["POETRY", "PROSE"])
    team.decide(last, "INDEX")
    team.answer(person, last, "undone", base_revision=1)
    release_zip = opened(team, release(team, "v1"))
    assert (manifest_of(release_zip)["methods"], manifest_of(release_zip)["left_out"]) == ({"single": 1}, {"stale": 1})
    assert len(release_zip.open("sampling.jsonl").readlines()) == 2


def test_no_file_has_a_name_a_comment_or_a_time_of_day_unless_an_admin_asks(team):
    team.answer(team.people[0], team.tasks[1], "PROSE", base_revision=1, comment="Rossetti dozed")
    team.decide(team.tasks[1], "POETRY", citations=[{"dispute": 0, "rule": 1}], comment="Hopkins dozed")
    release_zip = opened(team, release(team, "v1"))
    assert files_with(rf"Hopkins|Rossetti|dozed|{TIME_OF_DAY}", release_zip) == []
    assert {entry.date_time[3:] for entry in release_zip.infolist()} == {(0, 0, 0)}
    named = opened(team, release(team, "v2", pseudonyms=False))
    assert "annotations.jsonl" in files_with(rf"Hopkins.*{TIME_OF_DAY}.*Rossetti dozed", named)


def test_texts_imported_from_files_named_after_their_annotators_are_renamed(admin):
    team = SpanTeam(admin, ["A page of the library"])
    span = {"start": 4, "end": 9, "label": "PER", "note": "Rossetti dozed"}
    row = {"text": "Old Keats saw Rome", "spans": [span], "time": "2020-01-02T03:04:05"}
    import_answers(team, {"hopkins.jsonl": json.dumps(row), "rossetti.jsonl": json.dumps(row | {"spans": []})})
    assert {(row["annotator"], row["book"]) for row in team.rows()} == {("hopkins", "hopkins"), ("rossetti", "hopkins")}
    team.decide({"item": team.project.draws.get(strategy="imported").item}, spans=[])
    release_zip = opened(team, release(team, "v1", formats=["conll", "conll-flat", "brat", "doccano", "label-studio"]))
    assert len(gold_of(release_zip)) == 1
    assert files_with(rf"Hopkins|Rossetti|dozed|{TIME_OF_DAY}", release_zip) == []


def test_a_numbered_annotator_renames_no_text(admin):
    team = SpanTeam(admin, ["A page of the library"])
    import_answers(team, {"Odes 1820.tsv": "Keats\tB-PER\n"}, annotator="1")
    assert [row["book"] for row in gold_of(opened(team, release(team, "v1")))] == ["Odes 1820"]


def test_gold_spans_keep_their_notes_only_with_names(admin):
    team = SpanTeam(admin, ["Old Keats saw Rome"])
    span = {"start": 4, "end": 9, "label": team.labels["PER"], "note": "the poet"}
    team.answer(admin, team.held_tasks(admin)[0], "labelled", spans=[span])
    assert files_with("the poet", opened(team, release(team, "v1", formats=["brat"]))) == []
    named = opened(team, release(team, "v2", formats=["brat"], pseudonyms=False))
    assert gold_of(named)[0]["spans"][0]["note"] == "the poet"
    assert any(name.startswith("brat/train/") for name in files_with("the poet", named))


@pytest.mark.parametrize("option", [{"pseudonyms": False}, {"unfinished": True}, {"keep_reprints": True}])
def test_a_researcher_cannot_ask_otherwise(team, option):
    researcher = team.add("Browning", "researcher")
    assert "Only an admin" in researcher.post(team.path + "releases/", 403, name="v1", **option)["detail"]
    researcher.post(team.path + "releases/", name="v1")


def test_nothing_that_happens_while_a_release_is_queued_changes_it(team):
    run_jobs()
    expected = texts_of(opened(team, release(team, "first", pseudonyms=False)))
    queued = team.admin.post(team.path + "releases/", name="later", pseudonyms=False)

    poetry = f"{team.path}labels/{team.labels['POETRY']}/"
    assert "still being written" in team.admin.post(poetry + "merge/", 409, into=team.labels["PROSE"])["detail"]
    team.admin.patch(poetry, name="ODE", positive=False)
    team.admin.patch(team.path, name="Renamed", target="odes", overlap_share=0)
    send_back(team, team.tasks[0])
    team.answer(team.people[0], team.tasks[1], "undone", base_revision=1, active_ms=9000)
    team.finish(team.people[1], "POETRY")
    team.people[0].user.username = "Manley"
    team.people[0].user.save()
    run_jobs()

    found = texts_of(opened(team, f"{team.path}releases/{queued['id']}/"))
    for files in (expected, found):
        del files["SHA256SUMS"]
        for name in ("README.md", "manifest.json"):
            files[name] = re.sub(r'first|later|"created_at": .*|released on \S+', "", files[name])
    assert found == expected
    team.admin.post(poetry + "merge/", into=team.labels["PROSE"])


def test_a_training_that_overtakes_a_release_follows_its_splits(admin):
    for book in "wxyz":
        add_book(book, ["some words"] * 3)
    team = Team(admin)
    team.finish(admin, "PROSE")
    team.admin.post(team.path + "releases/", name="v1", dev_share=0, test_share=0.5)
    train_next_model(team.project, lambda *_: None)
    run_jobs()
    assert team.report("releases")[0]["summary"]["pages"] == {"train": 6, "dev": 0, "test": 6}
    assert team.report("learning")["models"][0]["pages"] == 6


def test_a_release_that_an_earlier_version_queued_is_still_written(team):
    queued = team.admin.post(team.path + "releases/", name="v1")
    stored = team.project.releases.get()
    stored.moment = {key: stored.moment[key] for key in ("annotation", "gold", "guidelines")}
    stored.options = {"description": "", "licence": "", "pseudonyms": False, "singles": True, "images": ""}
    stored.options |= {"dev_share": 0.1, "test_share": 0.1, "formats": []}
    stored.save()
    team.finish(team.people[1], "POETRY")
    run_jobs()
    manifest = manifest_of(opened(team, f"{team.path}releases/{queued['id']}/"))
    assert (manifest["methods"], list(manifest["people"])) == ({"agreed": 4}, ["Hopkins", "Rossetti"])
