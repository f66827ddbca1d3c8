"""A site whose releases, held-out books and entity plans disagree about splits is brought to one table."""

from poetry_model.finder.network import starter
from tests.support.site import Site

_OLD_SITE = """
import uuid
from datetime import timedelta
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from poetry_model.finder.network import starter

old = [("active_learning", "0003_entity_models"), ("annotations", "0006_search_and_judging")]
executor = MigrationExecutor(connection)
executor.migrate(old)
apps = executor.loader.project_state(old).apps
now = timezone.now()

def make(model, **fields):
    return apps.get_model(model).objects.create(**fields)

user = make("auth.User", username="ann")
collection = make("corpus.Collection", name="Books")
pages = make("annotations.Project", name="pages", seed=1)
label = pages.labels.create(name="POETRY", positive=True)

def book(name, released=None, labelled_days_ago=None):
    made = make("corpus.Book", collection=collection, identifier=name, page_count=1, scan_count=0)
    page = make("corpus.Page", book=made, index=0, leaf=1, text="words", width=1, height=1, layout=b"")
    if released:
        pages.splits.create(book=name, split=released)
    if labelled_days_ago is not None:
        draw = pages.draws.create(page=page, book=made, rank=1, wanted=1, state="served")
        task = pages.tasks.create(draw=draw, annotator=user, state="labelled", position=0, lease_until=now)
        time = now - timedelta(days=labelled_days_ago)
        answer = {"status": "labelled", "label": label, "active_ms": 0, "created_at": time}
        task.latest = task.annotations.create(client_id=uuid.uuid4(), revision=1, **answer)
        task.save()
    return made

book("learned, in test", "test", 2)
book("learned, in dev", "dev", 2)
book("learned, not released", None, 2)
book("labelled since, in test", "test", 0)
book("labelled since, not released", None, 0)
pages.held_out.add(book("held out", None, 2), book("held out, in test", "test", 2), book(starter().card["books"][0]))
pages.model_versions.create(number=1, pages=3, positives=3, books=3, curve=[], created_at=now - timedelta(days=1))

for name in ("spans", "untrained"):
    spans = make("annotations.Project", name=name, kind="span", seed=1)
    for each, split in {"train, in test": "test", "test, in train": "train", "test, in dev": "dev"}.items():
        spans.splits.create(book=each, split=split)
    books = ["train", "train, in test", "test, in train", "test, in dev", "test, first", "test, second"]
    make("active_learning.EntityPlan", project=spans, splits={each: each.split(",")[0] for each in books})
sizes = {"pages": 1, "words": 1, "test_pages": 1, "test_books": 1, "scores": [], "label_ids": {}, "accepted": True}
spans = apps.get_model("annotations.Project").objects.get(name="spans")
spans.entity_models.create(number=1, f1=0.5, **sizes)
spans.entity_models.create(number=2, f1=0.75, rival_f1=0.5, **sizes)
"""


def splits_of(site, project):
    rows = site.query(
        "SELECT name, book, split FROM annotations_booksplit JOIN annotations_project p ON p.id = project_id"
    )
    return {book: split for name, book, split in rows if name == project}


def test_no_book_that_a_model_has_learned_ends_in_test(tmp_path):
    with Site(tmp_path, fresh=True) as site:
        for command in (["shell", "-v", "0", "-c", _OLD_SITE], ["migrate"]):
            done = site.command(*command)
            assert done.returncode == 0, done.stderr
        assert splits_of(site, "pages") == {
            "learned, in test": "train",
            "learned, in dev": "train",
            "learned, not released": "train",
            "labelled since, in test": "test",
            "held out": "test",
            "held out, in test": "test",
            starter().card["books"][0]: "train",
        }
        spans = {
            "train": "train",
            "train, in test": "train",
            "test, in train": "train",
            "test, in dev": "dev",
            "test, first": "test",
            "test, second": "dev",
        }
        assert splits_of(site, "spans") == spans
        assert splits_of(site, "untrained") == spans | {"train, in test": "test"}
        scores = site.query("SELECT f1, dev_f1 FROM active_learning_entitymodel ORDER BY number")
        assert scores == [(0.5, None), (None, 0.75)]
