"""Jobs and undo steps are rows that outlive an upgrade, so their kinds and their keys can never change."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from active_learning.models import EntityModel
from evaluation.models import Source
from jobs.kinds import KINDS
from jobs.models import Job
from jobs.running import drain
from ner_model.recipes import RECIPES
from retrieval.models import StoredIndex
from tests.support.entities import QUICK
from tests.support.searching import tiny_encoder
from tests.support.site import Site
from tests.support.team import Member
from tests.support.world import upload

STEP_KEYS = {
    "aid_added": ["aid_id"],
    "answers_entered": ["project_id", "answer_ids"],
    "answers_marked": ["project_id", "import_id", "answer_ids", "copies"],
    "answers_withdrawn": ["project_id", "copies"],
    "author_added": ["member_id"],
    "author_retired": ["member_id"],
    "book_added": ["book_id"],
    "book_described": ["book_id", "before", "after"],
    "import_marked": ["import_id"],
    "label_added": ["label_id"],
    "label_deleted": ["label_id", "before"],
    "label_merged": ["label_id", "into_id", "before", "moved", "merged_earlier"],
    "machine_answers_added": ["answer_ids"],
    "ocr_replaced": ["book_id", "version_ids"],
    "pages_settled": ["project_id", "gold_ids"],
    "query_added": ["topic_id", "wording"],
    "query_reworded": ["topic_id", "before", "after"],
    "run_uploaded": ["run_id", "last_candidate"],
    "scans_added": ["book_id", "before", "pages"],
    "text_corrected": ["book_id", "version_ids"],
    "texts_added": ["project_id", "book_id"],
    "texts_pooled": ["project_id", "page_ids"],
}
PROJECT_JOBS = {
    "page": ["fill_queue", "redraw_queue", "retrain", "prepare_audit"],
    "span": ["retrain_entities", "suggest", "fetch_tagger", "doubt_spans"],
    "relevance": ["pool_results"],
}
OTHER_JOBS = [
    "search_books",
    "find_poems",
    "find_reprints",
    "update_index",
    "fetch_encoder",
    "read_aid",
    "tag_collection",
    "import_books",
    "import_annotations",
    "release",
    "read_source",
    "tag_source",
    "score_evaluation",
    "undo",
]
JOB_KINDS = {*OTHER_JOBS, *(kind for kinds in PROJECT_JOBS.values() for kind in kinds)}

# Like a worker, `shell` loads the apps but none of the routes, whose imports might register a kind by chance.
_LIST_THE_KINDS = """
import inspect, json
from jobs.kinds import KINDS
from operations.steps import STEP_KINDS
steps = {name: list(inspect.signature(undo).parameters) for name, undo in STEP_KINDS.items()}
print(json.dumps({"jobs": list(KINDS), "steps": steps}))
"""
_RUN_THE_JOBS = """
from jobs.models import Queue
from jobs.running import drain
from ner_model.recipes import RECIPES
from tests.support.entities import QUICK
RECIPES["thesis"] = QUICK  # as when the release's model was trained
for queue in Queue.values:
    drain(queue)
"""


def test_a_worker_knows_every_kind_of_job_and_step(tmp_path):
    with Site(tmp_path) as site:
        known = json.loads(site.command("shell", "-v", "0", "-c", _LIST_THE_KINDS).stdout)
    assert JOB_KINDS - set(known["jobs"]) == set()
    assert {name: set(known["steps"].get(name, ())) for name in STEP_KEYS} == {
        name: set(keys) for name, keys in STEP_KEYS.items()
    }


def stored_arguments(ids, folder):
    """For each kind of job, arguments with the keys that earlier versions stored."""
    admin = Member.named("admin")
    collection = ids["collection_id"]
    starter = {"model": "the starter model", "file": ""}
    tagged_run = Source.objects.create(evaluation_id=ids["evaluation_id"], part="run", name="tagged")
    read_run = Source.objects.create(evaluation_id=ids["evaluation_id"], part="run", name="read")
    options = {
        "mapping": {},
        "people": {},
        "annotator": "",
        "format": "",
        "encoding": "",
        "empty_is_done": False,
        "made_by": "people",
    }

    def uploaded(name, content):
        return {"upload": upload(admin, "uploads/", name, content)}

    return {kind: {"project": ids[project]} for project, kinds in PROJECT_JOBS.items() for kind in kinds} | {
        "search_books": {"books": [ids["book_id"]], **starter},
        "find_poems": {"book": ids["book_id"], **starter},
        "find_reprints": {},
        "update_index": {"index": StoredIndex.objects.earliest("pk").pk},
        "fetch_encoder": {"name": tiny_encoder(folder)},
        "read_aid": {
            "collection": collection,
            "kind": "lexicon",
            "source": None,
            "encoding": "",
            "dry_run": False,
            **uploaded("l.csv", "sea,fear,1\nsun,joy,1"),
        },
        "tag_collection": {"project": ids["span"], "collection": collection, "last_book": 0, "pages": 0, "mentions": 0},
        "import_books": {
            "collection": collection,
            "ocr_language": "eng",
            "archive_items": [],
            "encoding": "",
            "dry_run": False,
            **uploaded("new.txt", "A new book."),
        },
        "import_annotations": {
            "project": ids["span"],
            "options": options,
            "dry_run": False,
            **uploaded("a.tsv", "Ann\tB-PER\nsang\tO\n"),
        },
        "release": {"release": ids["release_id"]},
        "read_source": {
            "source": read_run.pk,
            "stored": "",
            "encoding": "",
            "mapping": {},
            "columns": [],
            "split": "",
            "empty_is_done": True,
            **uploaded("a.tsv", "Mr.\tO\nDarcy\tB-PERSON\nsaid\tO\nshe\tO\n"),
        },
        "tag_source": {
            "source": tagged_run.pk,
            "texts": ids["gold"],
            "model": EntityModel.objects.get().pk,
            "tagger": "",
        },
        "score_evaluation": {"evaluation": ids["evaluation_id"]},
        "undo": {"operation": ids["operation_id"]},
    }


def test_every_kind_of_job_runs_with_the_arguments_that_were_stored(world, monkeypatch, tmp_path):
    monkeypatch.setitem(RECIPES, "thesis", QUICK)
    arguments = stored_arguments(world.ids, tmp_path)
    assert arguments.keys() == JOB_KINDS
    admin = User.objects.get(username="admin")
    for kind, stored in arguments.items():
        subject = f"project:{stored['project']}" if "project" in stored else kind
        job = Job.objects.create(
            kind=kind, queue=KINDS[kind].queue, subject=subject, arguments=stored, created_by=admin
        )
        drain(job.queue)
        job.refresh_from_db()
        assert job.state == "done", f"{kind}: {job.message}"


@pytest.mark.stack("embedded")
def test_the_jobs_of_the_first_release_run_if_they_were_still_queued(tmp_path):
    """Those that read an upload are left out, since their files were deleted when they ended."""
    zipfile.ZipFile(Path(__file__).parent / "0.1.0/data.zip").extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/scansion.sqlite3")) as database, database:
        latest = "SELECT max(id) FROM jobs_job WHERE arguments NOT LIKE '%upload%' GROUP BY kind, subject"
        requeue = "UPDATE jobs_job SET state = 'queued', finished_at = NULL, not_before = '2000-01-01'"
        queued = [pk for (pk,) in database.execute(f"{requeue} WHERE id IN ({latest}) RETURNING id")]
    with Site(tmp_path) as site:
        site.command("migrate").check_returncode()
        site.command("shell", "-v", "0", "-c", _RUN_THE_JOBS).check_returncode()
        jobs = [row[1:] for row in site.query("SELECT id, kind, state, message FROM jobs_job") if row[0] in queued]
    assert len(jobs) > 10
    assert [job for job in jobs if job[1] != "done"] == []
