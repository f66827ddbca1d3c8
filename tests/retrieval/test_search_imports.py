"""Queries, runs and the rankers' files each have a dry run and an undo."""

import uuid

import pytest
from django.core.files.storage import default_storage

from jobs.models import Job, Queue
from jobs.running import drain
from retrieval.models import SearchResource
from tests.support.searching import POEMS, Jury, add_poems
from tests.support.team import run_jobs
from tests.support.world import upload

RUN = "1 Q0 odes/1/0+2 1 3 mine\n1 Q0 odes/4/0+2 2 2 mine\n1 Q0 odes/5/0+2 3 1 mine\n"


@pytest.fixture
def collection(admin):
    return add_poems("odes", list(POEMS.values()))


@pytest.fixture
def jury(admin, collection):
    jury = Jury(admin)
    jury.pool("sorrow | Is it sad?", "bm25")
    return jury


def state_of(jury):
    pool = jury.report("pool")
    return pool["queries"], pool["runs"], jury.admin.get(jury.path)["pages"], jury.file("pooled-documents.jsonl")


def undo(admin, path, place=0):
    """The newest operation, or one so many before it."""
    operation = admin.get(path + "operations/")["operations"][place]
    admin.post(f"{path}operations/{operation['id']}/undo/")
    drain(Queue.IMPORTS)
    undone = admin.get(path + "operations/")["operations"][place]
    return undone["taken_back"], undone["kept"]


def judge_one(jury, query, poem):
    """Through a batch of just that result."""
    anna = jury.add("anna")
    candidate = jury.project.candidates.get(topic__text=query, passage__text=POEMS[poem])
    jury.batch(anna, source="list", list_text=f"odes {candidate.passage.page.leaf}")
    (task,) = jury.work(anna, ["MAYBE"])
    assert task["item"] == candidate.pk


def test_a_dry_run_or_a_refused_file_changes_nothing(jury):
    before = state_of(jury), jury.report("operations"), Job.objects.count()
    reply = jury.send("queries/?dry_run=true", "sea | Is it wet?\nsorrow | Is it bleak?")
    assert reply == {
        "added": 1,
        "notes": ["There already: 1.", "With a new description or category: 1.", "2: sea | Is it wet?"],
    }
    reply = jury.send("runs/?dry_run=true&depth=2", RUN)
    assert reply == {"added": 1, "notes": ["Tags: mine.", "New results to judge: 1."]}
    jury.send("queries/", "id,query\n5,sea\n1,winter", expect=409)
    jury.send("runs/", RUN + "1 Q0 odes/1/0+2 1 1 bm25", expect=409)
    assert (state_of(jury), jury.report("operations"), Job.objects.count()) == before


def test_undoing_queries_removes_the_new_and_restores_descriptions(jury):
    before = state_of(jury)
    jury.send("queries/", "sea\nsorrow | Is it bleak? | mood")
    run_jobs()
    assert undo(jury.admin, jury.path) == ({"query": 1, "description": 1}, {})
    assert state_of(jury) == before


def test_undoing_queries_keeps_those_that_later_work_rests_on(jury):
    jury.send("queries/", "sailor\nsoap\nwinter\nlamp")
    run_jobs()
    judge_one(jury, "sailor", "sailor")
    jury.send("runs/", "3 Q0 odes/6/0+2 1 1 mine")
    jury.send("queries/", "winter | Is it cold?")
    assert undo(jury.admin, jury.path, place=2) == ({"query": 1}, {"query": 3})
    assert [topic.text for topic in jury.project.topics.all()] == ["sorrow", "sailor", "soap", "winter"]


def test_undoing_a_run_removes_what_it_alone_brought(jury):
    before = state_of(jury)
    jury.send("runs/", RUN)
    run_jobs()
    jury.held_tasks(jury.admin, preload=2)
    assert undo(jury.admin, jury.path) == ({"run": 1, "result": 2}, {})
    assert state_of(jury) == before


def test_undoing_a_run_keeps_what_is_judged_or_in_a_later_run(jury):
    jury.send("runs/", RUN)
    jury.send("runs/", "1 Q0 odes/5/0+2 1 1 later")
    run_jobs()
    judge_one(jury, "sorrow", "sailor")
    size = jury.admin.get(jury.path)["pages"]
    assert undo(jury.admin, jury.path, place=1) == ({"run": 1}, {"result": 1})
    assert (jury.admin.get(jury.path)["pages"], len(jury.rows())) == (size, 1)


@pytest.mark.parametrize(
    ("route", "file", "kept"), [("queries/", "sailor\nsoap", {"query": 1}), ("runs/", RUN, {"result": 1})]
)
def test_an_undo_keeps_a_result_with_a_draft_and_takes_back_the_rest(jury, route, file, kept):
    before = set(jury.project.candidates.values_list("pk", flat=True))
    jury.send(route, file)
    run_jobs()
    task = next(task for task in jury.held_tasks(jury.admin, preload=10) if task["item"] not in before)
    draft = f"{jury.path}tasks/{task['id']}/"
    jury.admin.send("patch", draft + "draft/", id=str(uuid.uuid4()), comment="Ask about this one.")
    taken_back, left = undo(jury.admin, jury.path)
    assert (bool(taken_back), left) == (True, kept)
    assert jury.admin.get(draft)["draft_comment"] == "Ask about this one."


def test_a_lexicon_is_previewed_and_undoing_it_brings_back_the_one_before(admin, collection):
    path = f"collections/{collection.pk}/"

    def send(uploaded, **options):
        job = admin.post(path + "search/aids/", kind="lexicon", upload=uploaded, **options)
        drain(Queue.IMPORTS)
        return Job.objects.get(pk=job["id"]).message

    def in_use():
        return [resource["name"] for resource in admin.get(path + "search/rankers/")["aids"]]

    first = upload(admin, "uploads/", "first.csv", "woe,sadness,1\nlove,joy,1")
    assert (send(first, dry_run=True), in_use()) == ("2 stems for 2 emotions: joy, sadness.", [])
    send(first)
    send(upload(admin, "uploads/", "second.csv", "sea,fear,1\nship,trust,1"))
    books = "identifier,title,creator,year\nodes,Odes,Keats,1820\n"
    assert "not of words and their emotions" in send(upload(admin, "uploads/", "metadata.csv", books))
    assert in_use() == ["second.csv"]

    table = SearchResource.objects.get(name="second.csv").table
    assert undo(admin, path) == ({"lexicon": 1}, {})
    assert (in_use(), default_storage.exists(table)) == (["first.csv"], False)
    assert admin.get(path + "search/", q="woe", ranker="emotions")["hits"]


def test_the_columns_that_a_table_of_queries_loses_are_named(jury):
    reply = jury.send("queries/?dry_run=true", "id,query,assessor\n7,sea,first\n")
    assert reply["notes"][0] == "These columns were left out: assessor."
