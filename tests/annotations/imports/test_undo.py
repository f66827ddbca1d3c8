import json
import random
import uuid

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db.migrations.loader import MigrationLoader

from annotations.imports import imported_answers as imports
from annotations.imports import saving
from annotations.models import DrawState, TaskState
from corpus.models import UploadedFile
from jobs.models import Job, Queue
from jobs.progress import Stopped
from jobs.running import drain
from operations import undoing
from operations.models import Operation
from tests.support.team import SpanTeam, Team, import_answers, run_jobs
from tests.support.undoing import operations, outline, undo

TEXTS = [f"Keats ran {number}" for number in range(4)]
NEW_TEXTS = ["Clare walked", "Blake sang"]


def answers(texts, annotator, label="POET", end=5, **more):
    rows = (
        {"text": text, "spans": [{"start": 0, "end": end, "label": label}], "annotator": annotator} for text in texts
    )
    return {f"{annotator}.jsonl": "\n".join(json.dumps(row | more) for row in rows)}


@pytest.fixture
def team(admin):
    return SpanTeam(admin, TEXTS)


def task_of(team, member, text):
    return next(
        each for each in member.get(team.path + "annotations/", mine=True)["answers"] if each["page"]["text"] == text
    )


def assert_every_place_is_accounted_for(team):
    team.project.refresh_from_db()
    draws = team.project.draws.exclude(state=DrawState.WITHDRAWN)
    for draw in draws:
        held = draw.tasks.filter(surplus=False).exclude(state=TaskState.RELEASED)
        assert draw.wanted == draw.openings.count() + held.count()
    assert team.project.drawn_count == draws.count() == team.project.pool.filter(drawn=True).count()
    assert team.project.pool_size == team.project.pool.count()


@pytest.mark.parametrize("author", ["stranger", "admin"])
def test_an_undo_removes_just_what_its_import_added(team, author):
    import_answers(team, answers(TEXTS[:2], author, "PER"))
    before = outline(team)
    import_answers(team, answers(TEXTS[2:] + NEW_TEXTS, author) | answers(TEXTS, "other", end=2))
    (listed, _) = operations(team)
    assert listed["summary"].startswith("Imported 2 texts and 8 answers by ")
    assert listed["done_by"] == "admin"

    undone = undo(team)
    assert (undone["state"], undone["undone_by"], undone["kept"]) == ("undone", "admin", {})
    assert [each["undone"] for each in team.report("imports")] == [True, False]
    assert undone["taken_back"] == {"answer": 8, "author": 1, "label": 1, "text": 2}
    assert outline(team) == before
    assert not User.objects.filter(username__startswith="other").exists()
    assert_every_place_is_accounted_for(team)


def test_an_undone_file_can_be_imported_again_and_a_second_undo_does_nothing(team):
    for _ in range(2):
        assert import_answers(team, answers(TEXTS + NEW_TEXTS, "admin"))["job"]["message"].endswith("answers added: 6")
        assert {label for _, label in team.marked()["admin"]} == {"POET"}
        assert undo(team) == undo(team)
        assert team.rows() == []


def test_an_undo_keeps_the_work_done_since(admin):
    team = SpanTeam(admin, collections=[], overlap_share=1)
    import_answers(team, answers(TEXTS + NEW_TEXTS, "admin"))
    team.labels = {label["name"]: label["id"] for label in admin.get(team.path)["labels"]}
    team.mark(admin, task_of(team, admin, TEXTS[0]), (0, 2, "POET"), base_revision=1)
    colleague = team.add("colleague")
    free = [each for each in team.held_tasks(colleague, preload=5) if each["page"]["text"] in TEXTS[1:]]
    team.mark(colleague, free[0], (0, 3, "PER"))
    team.decide(free[0], spans=[{"start": 0, "end": 4, "label": team.labels["PER"]}])
    colleague.send(
        "put", f"{team.path}tasks/{free[1]['id']}/draft/", spans=[{"start": 0, "end": 1, "label": team.labels["PER"]}]
    )

    undone = undo(team)
    assert undone["taken_back"] == {"answer": 5, "text": 3}
    assert undone["kept"] == {"answer": 1, "label": 1, "text": 3}
    assert team.marked() == {"admin": [("Ke", "POET")], "colleague": [("Kea", "PER")]}
    case = team.case(free[0])
    assert (case["standing"], case["gold"]["spans"][0]["end"]) == ("stale", 4)
    held = {task["page"]["text"]: task["draft"] for task in team.held_tasks(colleague, preload=5)}
    assert held.keys() == {TEXTS[0], free[1]["page"]["text"]}
    assert held[free[1]["page"]["text"]][0]["end"] == 1
    assert_every_place_is_accounted_for(team)

    import_answers(
        team,
        {
            "again.jsonl": "\n".join(
                json.dumps({"text": text, "spans": [], "status": "unlabelled"}) for text in NEW_TEXTS
            )
        },
    )
    assert team.report("progress")["pages"] == 5


def test_what_a_later_import_rested_on_goes_once_that_is_undone_too(team):
    before = outline(team)
    import_answers(team, answers(NEW_TEXTS, "first"))
    import_answers(team, answers(NEW_TEXTS, "second"))
    assert undo(team, 1)["kept"] == {"label": 1, "text": 2}
    undo(team, 0)
    assert undo(team, 1)["kept"] == {}
    assert outline(team) == before


def test_an_answer_that_filled_a_place_in_a_batch_gives_it_back(admin):
    team = Team(admin, pages=2, batches_only=True)
    first = team.add("first")
    second = team.add("second")
    team.batch(first, second, source="filter", overlap_share=1)
    import_answers(team, {"a.csv": "book,leaf,label,annotator\nbook,1,POETRY,first\nbook,2,PROSE,first\n"})
    assert team.held_tasks(first) == []
    undo(team)
    assert len(team.finish(first, "PROSE")) == len(team.finish(second, "PROSE")) == 2


def test_a_long_undo_is_finished_by_a_worker(team, monkeypatch):
    monkeypatch.setattr(imports, "ANSWERS_PER_TRANSACTION", 1)
    monkeypatch.setattr(undoing, "SECONDS_IN_A_REQUEST", -1)
    before = outline(team)
    import_answers(team, answers(TEXTS, "stranger"))
    route = f"{team.path}operations/{operations(team)[0]['id']}/undo/"
    assert team.admin.post(route)["state"] == "undoing"
    assert len(team.rows()) == 3
    team.admin.post(route, 409)
    run_jobs()
    assert (operations(team)[0]["state"], outline(team)) == ("undone", before)


def test_an_import_that_is_cancelled_half_way_leaves_nothing(team, monkeypatch):
    def stop_at_the_third(document):
        if document.text == TEXTS[2]:
            raise Stopped
        return {}

    monkeypatch.setattr(imports, "ANSWERS_PER_TRANSACTION", 1)
    monkeypatch.setattr(saving, "_circumstances", stop_at_the_third)
    before = outline(team)
    assert import_answers(team, answers(TEXTS + NEW_TEXTS, "stranger"))["job"]["state"] == "cancelled"
    assert operations(team)[0]["taken_back"]["answer"] == 2
    assert outline(team) == before


def spans_file(spans, **more):
    return {"bad.jsonl": json.dumps({"text": "x" * 12_001, "spans": spans, "annotator": "stranger"} | more)}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (spans_file([{"start": 0, "end": 1, "label": f"JUNK{n}"} for n in range(300)]), "would add 300 labels"),
        (spans_file([{"start": n, "end": n + 1, "label": "NEW"} for n in range(12_000)]), "12,000 spans"),
        (spans_file([{"start": 0, "end": 1, "label": "NEW"}], comment="x" * 100_001), "100,001 characters"),
        (spans_file([{"start": 0, "end": 1, "label": "NEW", "note": "x" * 100_001}]), "100,001 characters"),
        (spans_file([{"start": 0, "end": 1, "label": "N" * 41}]), "1 to 40 printable"),
        (answers(NEW_TEXTS + TEXTS, "first", end=2), "already has a different answer"),
    ],
)
def test_a_refused_file_leaves_nothing(team, contents, cause):
    import_answers(team, answers(TEXTS, "first", "PER"))
    before = outline(team), operations(team)
    assert cause in import_answers(team, contents)["failed"][0]["cause"]
    assert (outline(team), operations(team)) == before


def test_of_two_files_that_clash_only_the_first_comes_in(team):
    clashing = {"z.jsonl": answers(["Only here", *NEW_TEXTS], "first", "ODD", end=2)["first.jsonl"]}
    report = import_answers(team, answers(NEW_TEXTS, "first") | clashing)
    assert [each["file"] for each in report["failed"]] == ["z.jsonl"]
    assert (team.report("progress")["pages"], "ODD" in outline(team)["labels"]) == (6, False)


def test_a_preview_saves_nothing_and_then_imports_what_it_showed_once(team, admin):
    before = outline(team)
    preview = import_answers(
        team, answers(TEXTS + NEW_TEXTS, "stranger") | {"bad.tsv": "a\tB-PER\nb\tО\n"}, dry_run=True
    )
    assert preview["job"]["message"] == "Texts to add: 2; answers to add: 6; files refused: 1"
    assert (preview["awaits_decision"], preview["changes_something"]) == (True, True)
    assert [note.rpartition(" ")[2] for note in preview["notes"]] == ["POET", "stranger", "stranger"]
    assert (outline(team), operations(team)) == (before, [])

    admin.post(f"previews/{preview['job']['id']}/")
    admin.post(f"previews/{preview['job']['id']}/", 409)
    run_jobs()
    (report,) = team.report("imports")
    assert report["job"]["message"] == "Texts added: 2; answers added: 6; files refused: 1"
    assert (report["notes"], UploadedFile.objects.count()) == (preview["notes"], 0)


def test_a_discarded_preview_takes_its_upload_with_it(team, admin):
    preview = import_answers(team, answers(TEXTS, "stranger"), dry_run=True)
    admin.send("delete", f"previews/{preview['job']['id']}/")
    admin.post(f"previews/{preview['job']['id']}/", 409)
    assert (team.report("imports"), UploadedFile.objects.count()) == ([], 0)


def test_an_undo_waits_for_a_release_that_is_being_written(team, admin):
    import_answers(team, answers(TEXTS, "stranger"))
    admin.post(team.path + "releases/", name="v1")
    route = f"{team.path}operations/{operations(team)[0]['id']}/undo/"
    assert "still being written" in admin.post(route, 409)["detail"]
    drain(Queue.IMPORTS)
    assert admin.post(route)["state"] == "undone"
    assert sum(team.report("releases")[0]["summary"]["pages"].values()) == 4
    assert not Job.objects.filter(state="failed").exists()


def machine_rows(team):
    lines = team.admin.download(team.path + "export/machine-answers.jsonl").splitlines()
    return [(row["annotator"], row["text"], row["spans"]) for row in map(json.loads, lines)]


@pytest.mark.parametrize("how", [{"option": "machine"}, {"in_file": "machine"}])
def test_a_machines_answers_never_count_as_anyones(team, admin, how):
    first = team.held_tasks(admin)[0]
    team.mark(admin, first, (0, 2, "PER"))
    before = outline(team)
    contents = answers(TEXTS, "tagger", **({"made_by": "machine"} if "in_file" in how else {}))
    options = {"made_by": "machine"} if "option" in how else {}
    assert import_answers(team, contents, **options)["job"]["message"] == "Machine answers added: 4"
    assert import_answers(team, contents, **options)["job"]["message"] == "Already here: 4"
    assert outline(team) | {"machines": b""} == before
    assert team.case(first)["standing"] == "single"
    assert machine_rows(team) == [("tagger", text, [{"start": 0, "end": 5, "label": "POET"}]) for text in TEXTS]

    exported = admin.download(team.path + "export/machine-answers.jsonl")
    assert undo(team)["taken_back"] == {"machine answer": 4}
    assert outline(team) == before
    assert import_answers(team, {"again.jsonl": exported})["job"]["message"] == "Machine answers added: 4"


@pytest.mark.parametrize("author", ["tagger", "admin"])
def test_an_earlier_import_is_marked_as_a_machines_and_back(team, admin, author):
    import_answers(team, answers(TEXTS, author, "PER", comment="Unsure.", seconds=2, time="2020-01-01T10:00:00+00:00"))
    as_peoples = outline(team)
    route = f"{team.path}operations/{operations(team)[0]['id']}/made-by-machine/"
    admin.post(route)
    admin.post(route, 409)
    assert (team.rows(), len(machine_rows(team))) == ([], 4)
    admin.post(team.path + "releases/", 400, name="v1")

    undo(team)
    assert outline(team) == as_peoples
    admin.post(route)
    undo(team, 2)
    undo(team)
    assert (team.rows(), machine_rows(team)) == ([], [])


def test_texts_kept_for_a_bulk_decision_go_once_that_is_undone_too(admin):
    team = SpanTeam(admin, collections=[])
    before = outline(team)
    import_answers(team, answers(TEXTS, "first", "PER") | answers(TEXTS, "second", "PER", end=3))
    (first,) = [each for each in team.report("members") if each["name"] == "first"]
    admin.post(team.path + "cases/settle/", member=first["id"])
    assert undo(team, 1)["kept"] == {"text": 4}
    undo(team)
    assert undo(team, 1)["kept"] == {}
    assert (outline(team)["pages"], outline(team)["library"]) == (before["pages"], before["library"])


def test_withdrawn_answers_must_come_back_before_they_are_marked_as_a_machines(team, admin):
    import_answers(team, answers(TEXTS, "tagger", "PER"))
    route = f"{team.path}operations/{operations(team)[0]['id']}/made-by-machine/"
    (author,) = [each for each in team.report("members") if each["imported"]]
    admin.send("delete", f"{team.path}members/{author['id']}/answers/")
    admin.post(route, 409)
    undo(team)
    admin.post(route)
    assert (team.rows(), len(machine_rows(team))) == ([], 4)


def test_withdrawn_answers_come_back_with_their_gold(team, admin):
    import_answers(team, answers(TEXTS, "stranger", "PER"))
    task = team.report("annotations")["answers"][0]
    team.decide(task, spans=[])
    before = team.marked(), outline(team)["members"]
    (author,) = [each for each in team.report("members") if each["imported"]]
    admin.send("delete", f"{team.path}members/{author['id']}/answers/")
    assert (team.rows(), team.case(task)["standing"]) == ([], "stale")
    undo(team)
    assert (team.marked(), outline(team)["members"]) == before
    assert team.case(task)["standing"] == "decided"
    assert undo(team, 1)["taken_back"] == {"answer": 4, "author": 1}


@pytest.mark.parametrize("seed", range(3))
def test_imports_and_undos_in_any_order_keep_the_queue_sound(admin, seed):
    rng = random.Random(seed)
    team = SpanTeam(admin, TEXTS, overlap_share=0.5)
    worker = team.add("worker")
    done = []
    for _ in range(12):
        step = rng.choice(["import", "import", "undo", "work"])
        if step == "import":
            import_answers(team, answers(rng.sample(TEXTS + NEW_TEXTS, 3), rng.choice(["a", "b", "admin"])))
        elif step == "undo" and operations(team):
            undo(team, rng.randrange(len(operations(team))))
        elif held := team.held_tasks(worker, preload=1):
            team.mark(worker, held[0], (0, 1, "PER"))
            done.append(held[0]["page"]["text"])
        assert_every_place_is_accounted_for(team)
    for place in range(len(operations(team))):
        undo(team, place)
    assert sorted((row["annotator"], row["text"]) for row in team.rows()) == sorted(("worker", text) for text in done)
    assert_every_place_is_accounted_for(team)


def test_imports_made_before_there_were_operations_are_listed_by_author(team, admin):
    team.mark(admin, team.held_tasks(admin)[0], (0, 2, "PER"), id=str(uuid.uuid5(uuid.NAMESPACE_URL, "a script's own")))
    own = team.rows()
    unanswered = {*TEXTS} - {own[0]["text"], team.held_tasks(admin)[0]["page"]["text"]}
    import_answers(team, answers(TEXTS, "tagger", "PER") | answers(unanswered, "admin", "PER"))
    Operation.objects.all().delete()
    (migration,) = (
        each for (_, name), each in MigrationLoader(None).disk_migrations.items() if "earlier_imports" in name
    )
    migration.operations[0].code(apps, None)

    listed = operations(team)
    assert [each["summary"].partition(",")[0] for each in listed] == [
        "Imported 4 answers by tagger",
        "Imported 2 answers by admin",
    ]
    admin.post(f"{team.path}operations/{listed[0]['id']}/made-by-machine/")
    undo(team, 2)
    assert ([row["text"] for row in team.rows()], len(machine_rows(team))) == ([own[0]["text"]], 4)


def test_an_import_is_not_marked_as_a_machines_while_a_draft_would_keep_one_of_its_answers(team, admin):
    import_answers(team, answers(TEXTS, "admin", "PER"))
    admin.send("put", f"{team.path}tasks/{task_of(team, admin, TEXTS[0])['id']}/draft/", base_revision=1, spans=[])
    refusal = admin.post(f"{team.path}operations/{operations(team)[0]['id']}/made-by-machine/", 409)
    assert refusal["detail"].startswith("admin has a draft")
