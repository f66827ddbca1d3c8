"""A small site with one of everything, for the tests that go over every route, table or screen."""

import shutil
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest.mock import patch

from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache as django_cache
from django.db import connection, transaction

from active_learning.models import EntityModel, LikelySpanError
from annotations.models import Project
from annotations.people.members import join_project
from annotations.people.workers import enter_as_worker, find_crowd
from corpus.actions import collection_named, store_book
from corpus.storage import delete_folder, listing
from entities.models import Name
from formats.books.reading import BookPage
from formats.images import Scan
from labeling_site.backups.restoring import restore_backup
from labeling_site.backups.writing import write_backup
from ner_model.recipes import RECIPES
from poems.models import Poem
from tests.support import files
from tests.support.entities import QUICK, spans_in, story
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.roles import RoleTeam
from tests.support.searching import Jury
from tests.support.services import scratch_folder
from tests.support.site import PASSWORD
from tests.support.team import Member, SpanTeam, Team, add_book, page_of, run_jobs

ROLES = {"owner": "admin", "researcher": "researcher", "annotator": "annotator", "colleague": "annotator"}
_CONLL = "Mr.\tO\nDarcy\tB-PERSON\nsaid\tO\nshe\tO\n"


@dataclass
class World:
    ids: dict  # by the name that routes give them; a project's, by its kind

    @classmethod
    def load(cls):
        """It is built once in a process, and after that restored from its backup."""
        ids, backup = _built()
        if not User.objects.exists():
            restore_backup(backup, lambda _: None)
            # A backup leaves out both indexes, which are built again when someone looks.
            Member.named("admin").get(f"collections/{ids['collection_id']}/search/rankers/")
            Member.named("admin").get(f"projects/{ids['span']}/names/index/")
            run_jobs()
        name = Name.objects.filter(project=ids["span"], mentions__source="model").earliest("pk")
        return cls(ids | {"name_id": name.pk})


@cache
def _built():
    ids = build()
    backup = Path(scratch_folder(), "world.zip")
    write_backup(backup, lambda _: None)
    return ids, backup


def upload(member, route, name, content):
    made = str(uuid.uuid4())
    member.client.put(f"/api/{route}{made}/?path={name}", content, content_type="application/octet-stream")
    return made


def build():
    admin = Member("admin", is_superuser=True, password=PASSWORD)
    people = {name: Member(name, password=PASSWORD) for name in [*ROLES, "outsider"]}
    texts = [set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD."), PROSE + " Yes."]
    scan = Scan(files.image(size=(files.WIDTH // 10, files.HEIGHT // 10)), ".png", files.WIDTH, files.HEIGHT)
    books = collection_named("Books")
    store_book(books, "odes", [BookPage(n, page_of(t), scan) for n, t in enumerate(texts, 1)], "a")
    for book in range(3):
        add_book(f"tale-{book}", [story(10 * book + page) for page in range(4)])
    admin.post(
        f"collections/{books.pk}/search/aids/",
        kind="lexicon",
        upload=upload(admin, "uploads/", "l.csv", "frost,fear,1\nsun,joy,1"),
    )
    run_jobs()

    def with_members(team):
        for name, role in ROLES.items():
            join_project(team.project, people[name].user, role)
        return team

    ids = _pages(with_members(Team(admin, name="Pages", overlap_share=1)), people) | _spans(
        with_members(SpanTeam(admin, name="Spans")), people
    )
    ids |= _judging(with_members(Jury(admin, name="Search")), people) | _evaluation(people["researcher"])
    ids |= _line_roles(with_members(RoleTeam(admin, name="Roles")), people)
    poem = Poem.objects.filter(book__identifier="odes").earliest("pk")
    outsider = people["outsider"].user
    ids |= {"collection_id": books.pk, "book_id": poem.book_id, "index": 0, "number": 1, "user_id": outsider.pk}
    ids |= _works(admin, poem)
    ids |= {
        "token_id": people["annotator"].post("account/tokens/")["id"],
        "reset": admin.post(f"accounts/{outsider.pk}/reset-link/")["link"].rsplit("/", 1)[1],
    }
    ids["poetry_release_id"] = admin.post(f"collections/{books.pk}/releases/", name="v1")["id"]
    return ids | _operations(admin, ids) | {"upload": upload(admin, "uploads/", "waiting.txt", "Not yet imported.")}


def _works(admin, poem):
    other = Poem.objects.exclude(work=poem.work_id).earliest("pk")
    joined = admin.post(f"works/{poem.work_id}/join/", work=other.work_id)
    decision = joined["decisions"][0]["id"]
    return {"work_id": poem.work_id, "decision_id": decision, "poem_id": poem.pk, "other_poem_id": other.pk}


def _operations(admin, ids):
    project = f"projects/{ids['page']}/"
    collection = f"collections/{ids['collection_id']}/"
    admin.send("delete", f"{project}labels/{admin.post(project + 'labels/', name='slip')['id']}/")
    admin.post(collection + "imports/", upload=upload(admin, "uploads/", "m.csv", "identifier,year\ntale-2,1820\n"))
    run_jobs()
    imported, deleted, *_ = admin.get(project + "operations/")["operations"]
    return {"operation_id": deleted["id"], "import_id": imported["id"]}


def _pages(team, people):
    admin = team.admin
    annotator = people["annotator"]
    team.publish({"text": "A *song* is verse.", "label": team.labels["POETRY"]}, text="Label the page.")
    batch = team.batch(annotator, people["colleague"], source="list", list_text="odes\ntale-0", overlap_share=1)
    admin.patch(team.path, batches_only=True)
    tasks = team.finish(annotator, lambda page: "POETRY" if "THE " in page["text"] else "PROSE")
    team.finish(people["colleague"], lambda page: "LYRICS" if "THE " in page["text"] else "PROSE")
    team.decide(tasks[0], "POETRY", known=True, citations=[{"dispute": 0, "rule": 1}])
    practice = team.batch(annotator, source="practice")
    (practised,) = team.finish(annotator, "POETRY")
    release = admin.post(team.path + "releases/", name="v1", images="screen")
    admin.post(team.path + "audits/")
    run_jobs()
    invitation = admin.post(team.path + "invitations/", role="annotator")
    crowd = admin.post(team.path + "cohorts/", name="Crowd", places=5, quota=3)
    crowd_token = crowd["link"].rsplit("/", 1)[1]
    enter_as_worker(find_crowd(crowd_token), "W1", "key")
    return {
        "page": team.project.pk,
        "page_id": tasks[2]["page"]["id"],
        "item": tasks[2]["item"],
        "task_id": practised["id"],
        "batch_id": practice["id"],
        "work_batch_id": batch["id"],
        "label_id": team.labels["RECIPE"],
        "member_id": team.ids(annotator)[0],
        "invitation_id": invitation["id"],
        "token": invitation["link"].rsplit("/", 1)[1],
        "cohort_id": crowd["id"],
        "crowd_token": crowd_token,
        "worker_member_id": admin.get(team.path + "workers/")[0]["member"],
        "release_id": release["id"],
        "other_id": release["id"],
        "job_id": team.project.releases.get().job_id,
        "audit_id": team.project.audits.get().pk,
    }


def _spans(team, people):
    team.admin.patch(team.path + "entities/plan/", recipe="thesis")
    team.admin.patch(team.path, batches_only=True)
    team.batch(
        people["annotator"], people["colleague"], source="list", list_text="tale-0\ntale-1\ntale-2", overlap_share=1
    )
    for name, kept in (("colleague", slice(1, None)), ("annotator", slice(None))):
        while held := team.held_tasks(people[name]):
            spans = spans_in(held[0]["page"]["text"])
            task = held[0]
            team.mark(people[name], task, *(spans[kept] if held[0]["page"]["leaf"] == 1 else spans))
    with patch.dict(RECIPES, thesis=QUICK):
        run_jobs()
        team.admin.post(team.path + "entities/names/", collection=team.project.collections.get().pk)
        run_jobs()
    assert EntityModel.current(team.project)
    doubt = LikelySpanError.objects.create(
        project=team.project,
        page_id=task["page"]["id"],
        proposed=[0, 2, team.labels["PER"]],
        evidence="model",
        strength=0.9,
    )
    defined = {
        "attribute_id": team.admin.post(team.path + "attributes/", name="invoked", type="flag")["id"],
        "relation_label_id": team.admin.post(team.path + "relation-labels/", name="child of")["id"],
    }
    word_list = team.admin.post(team.path + "suggesters/", source="word_list", text="Helen\tPER", enabled=False)
    return defined | {
        "suggester_id": word_list["id"],
        "span": team.project.pk,
        "span_task_id": task["id"],
        "span_page": task["page"],
        "doubt_id": doubt.pk,
        **_authority(team, people["annotator"], task),
    }


def _authority(team, annotator, task):
    path = team.path + "authority/"
    entity = annotator.post(path, name="Helen", type="PER")
    choice = {"task": task["id"], "words": "Helen", "label": team.labels["PER"], "link": entity["link"]}
    return {"entity_id": entity["id"], "linking_id": annotator.post(path + "like-mentions/", **choice)["operation"]}


def _line_roles(team, people):
    (task,) = team.held_tasks(people["annotator"])
    run_jobs()
    return {"line-roles": team.project.pk, "roles_task_id": task["id"]}


def _judging(jury, people):
    jury.pool("singing | Does a bird sing in it? | topic\nferry", "bm25", "expansion")
    for name, grade in (("annotator", "DEFINITELY"), ("colleague", "MAYBE")):
        (task, *_) = jury.finish(people[name], grade)
    jury.pool("orchard", "bm25")
    pairs = jury.admin.post("projects/", name="Pairs", template="preference", source_project=jury.project.pk)["id"]
    jury.admin.post(f"projects/{pairs}/pairs/")
    run_jobs()
    ids = {
        "query_id": jury.project.topics.first().pk,
        "run_id": jury.project.runs.first().pk,
        "candidate": task["item"],
    }
    assert Project.objects.get(pk=pairs).pool_size
    return ids | {"relevance": jury.project.pk, "preference": pairs}


def _evaluation(maker):
    evaluation = maker.post("evaluations/", name="Taggers")["id"]
    path = f"evaluations/{evaluation}/"
    gold, other = (
        maker.post(path + "sources/", part=part, name=part, upload=upload(maker, path + "uploads/", "a.tsv", text))[
            "id"
        ]
        for part, text in (("gold", _CONLL), ("run", _CONLL.replace("she\tO", "she\tB-PERSON")))
    )
    run_jobs()
    return {"evaluation_id": evaluation, "gold": gold, "other": other, "source_id": other}


def empty_the_site():
    with transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.django_table_names(only_existing=True):
            cursor.execute(f'DELETE FROM "{table}"')
    for folder in listing("")[0]:
        delete_folder(folder)
    shutil.rmtree(settings.CACHE_DIR)
    settings.CACHE_DIR.mkdir()
    django_cache.clear()
