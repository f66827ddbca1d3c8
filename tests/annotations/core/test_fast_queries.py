"""Every fast query and write gives what the ordinary queryset does."""

import inspect
import uuid
from datetime import timedelta
from itertools import product

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from active_learning.models import EntityModel, EntityPlan, SamplingPlan
from annotations.core import fast_queries
from annotations.core._private_orm.prepared import Prepared, PreparedPerModel
from annotations.models import WORK, Annotation, Batch, Draw, Feedback, Opening, Project, Span, Task, TaskState
from corpus.models import Page
from jobs.models import Job
from labeling_site.models import ApiToken
from tests.support.rows import as_plain
from tests.support.team import Member, SpanTeam, Team

ABSENT = 10**9


def defined(test):
    return {name: value for name, value in vars(fast_queries).items() if test(value)}


def ids(model):
    return [*model.objects.order_by("pk").values_list("pk", flat=True), ABSENT]


def add_work_under_way():
    """The world's work is finished. These rows are what the queries for the next tasks look for."""
    admin = Member.named("admin")
    team = Team(admin, name="Under way", overlap_share=1)
    ann = team.add("ann")
    bob = team.add("bob")
    team.batch(team.add("cy"), pages=2)
    (answered,) = team.work(ann, ["PROSE"])
    team.held_tasks(ann, preload=2)
    team.held_tasks(bob)
    task = Task.objects.get(pk=answered["id"])
    task.sent_back = Feedback.objects.create(draw=task.draw, user=ann.user, comment="Look again.")
    task.save()
    Draw.objects.filter(pk=Draw.objects.latest("pk").pk).update(state="queued")
    follower = SpanTeam(admin, name="Follower").project
    Project.objects.filter(pk=follower.pk).update(source_project=team.project)
    Client().force_login(ann.user)
    User.objects.filter(username="outsider").update(is_active=False)


def query_cases():
    """By query: the arguments to try it with."""
    projects = [(project,) for project in ids(Project)]
    members = list(product(ids(Project), ids(User)))
    tasks = Task.objects.order_by("pk")
    first_opening = Opening.objects.filter(batch=None).earliest("pk").pk
    queue_positions = [(*member, after) for member in members for after in (0, first_opening)]
    session = Session.objects.get()
    return {
        "session": [(session.pk, timezone.now()), (session.pk, session.expire_date), ("unknown", timezone.now())],
        "active_user": [(user,) for user in ids(User)],
        "token_with_user": [(ApiToken, ApiToken.objects.get().digest), (ApiToken, "unknown")],
        "project_by_id": projects,
        "project_for_update": projects,
        "member": members,
        "active_member_with_project": members,
        "task_to_answer": [*tasks.values_list("pk", "project", "annotator"), (tasks[0].pk, ABSENT, ABSENT)],
        "annotation_with_id": [*Annotation.objects.values_list("client_id"), (uuid.uuid4(),)],
        "label_merges": projects,
        "page_text": [(page,) for page in ids(Page)],
        "_spans": [(annotation,) for annotation in ids(Annotation)],
        "openings_of": list(product(ids(Draw), [WORK, 1])),
        "open_participations": members,
        "leases": projects,
        "held_tasks": members,
        "sent_back": members,
        "task_with_page": [(task,) for task in ids(Task)],
        "next_in_queue": queue_positions,
        "next_begun_in_queue": queue_positions,
        "slots_by_batch": projects,
        "next_assigned": list(product(ids(Batch), ids(User))),
        "earlier_task": [*tasks.values_list("draw", "annotator", "trial"), (ABSENT, ABSENT, WORK)],
        "queued_draws": projects,
        "first_undrawn": projects,
        "followers": projects,
        "waiting_job": list(Job.objects.values_list("kind", "subject").distinct()),
        "one_of_project": list(product([SamplingPlan, EntityPlan], ids(Project))),
        "any_id_of_project": list(product([EntityModel], ids(Project))),
    }


def both_ways(query, arguments):
    """The rows from the fast query, and those from the ordinary queryset."""
    if isinstance(query, PreparedPerModel):
        model, *arguments = arguments
        query = query.of(model)
    fast = [as_plain(row) for row in query(*arguments)]
    queryset = query.queryset(*arguments)
    ordinary = [as_plain(row) for row in queryset]
    if queryset.ordered:
        return fast, ordinary
    return sorted(fast, key=sort_key), sorted(ordinary, key=sort_key)


def sort_key(row):
    is_an_object = isinstance(row, tuple) and isinstance(row[0], type)
    return row[1][row[0]._meta.pk.attname] if is_an_object else row


def test_every_query_gives_the_rows_of_its_queryset(world):
    add_work_under_way()
    queries = defined(lambda value: isinstance(value, Prepared | PreparedPerModel))
    cases = query_cases()
    assert cases.keys() == queries.keys(), "Every query needs a case here."
    for name, query in queries.items():
        with transaction.atomic():
            results = [both_ways(query, arguments) for arguments in cases[name]]
        for fast, ordinary in results:
            assert fast == ordinary, name
        assert any(fast for fast, _ in results), f"No case of {name} finds a row."
        assert not all(fast for fast, _ in results), f"Every case of {name} finds a row."


def test_an_answers_spans_are_its_related_rows_and_prefetched_ones_cost_no_query(world):
    answers = Annotation.objects.filter(task__project=world.ids["span"]).order_by("pk")
    expected = [set(answer.spans.all()) for answer in answers]
    assert any(expected)
    assert [set(fast_queries.spans_of(answer)) for answer in answers] == expected
    prefetched = list(answers.prefetch_related("spans"))
    with CaptureQueriesContext(connection) as queries:
        assert [set(fast_queries.spans_of(answer)) for answer in prefetched] == expected
    assert len(queries) == 0


# Each write, done the ordinary way.
ORDINARY_WRITES = {
    "insert": lambda row: row.save(),
    "insert_many": lambda model, values: model.objects.bulk_create(model(**each) for each in values),
    "update": lambda model, ids, **values: model.objects.filter(pk__in=ids).update(**values),
    "save": lambda row, *fields: row.save(update_fields=fields),
    "delete": lambda row: row.delete(),
}


def write_everything(writes, now, client_id):
    """Use each write on every table, and with every type of value, that save-and-next writes."""
    old = Span.objects.earliest("pk").annotation.task
    project = old.project
    draw = Draw(
        project=project,
        page=old.draw.page,
        book=old.draw.book,
        rank=2**62,
        state="withdrawn",
        wanted=1,
        strategy="random",
        probability=0.25,
        created_at=now,
    )
    writes["insert"](draw)
    kept = Opening(project=project, draw=draw)
    deleted = Opening(project=project, draw=draw, trial=1)
    writes["insert"](kept)
    writes["insert"](deleted)
    writes["delete"](deleted)
    task = Task(project=project, draw=draw, annotator=old.annotator, state=TaskState.OPEN, position=1, lease_until=now)
    writes["insert"](task)
    for revision, value in enumerate([None, "text", 3, {"é'": [1, None]}], start=1):
        answer = Annotation(
            client_id=uuid.uuid5(client_id, str(revision)),
            task=task,
            revision=revision,
            status="labelled",
            value=value,
            comment="100%s 'é' ?",
            active_ms=5,
            created_at=now,
        )
        writes["insert"](answer)
    span = {"annotation_id": answer.pk, "label_id": project.labels.earliest("pk").pk, "start": 0, "name": "Mr"}
    span |= {"text_changed": False, "link": "é'", "attributes": {"mood": "100%s"}, "relations": []}
    spans = [span | {"end": 2, "note": "", "unsure": False}, span | {"end": 3, "note": "é'", "unsure": True}]
    writes["insert_many"](Span, spans)
    writes["insert_many"](Span, [])
    task.latest = answer
    task.draft = [{"note": "é'"}]
    task.position = 7  # not among the fields, so not saved
    writes["save"](task, "latest_id", "draft", "sent_back_id")
    writes["update"](Task, [old.pk, task.pk], lease_until=now + timedelta(hours=1), surplus=True)
    writes["update"](Task, [old.pk], draft=None, batch_id=None, state=TaskState.RELEASED)
    writes["update"](Task, [], state=TaskState.RELEASED)


def tables_after(writes, now, client_id):
    """New rows' ids are left out, since PostgreSQL does not give them out again after a rollback."""
    with transaction.atomic():
        write_everything(writes, now, client_id)
        links = {"id", "draw_id", "task_id", "annotation_id", "latest_id"}
        tables = {
            model: [{name: row[name] for name in row.keys() - links} for row in model.objects.order_by("pk").values()]
            for model in (Draw, Opening, Task, Annotation, Span)
        }
        tables["links"] = list(Task.objects.order_by("pk").values_list("draw__rank", "latest__client_id"))
        tables["no draft"] = Task.objects.filter(draft__isnull=True).count()  # SQL's null, not JSON's
        tables["no value"] = Annotation.objects.filter(value__isnull=True).count()
        transaction.set_rollback(True)
    return tables


def test_every_write_leaves_the_rows_that_the_ordinary_one_does(world):
    functions = defined(lambda value: inspect.isfunction(value) and value.__module__ == fast_queries.__name__)
    writes = {name: function for name, function in functions.items() if name not in ("spans_of", "_with_pages")}
    assert writes.keys() == ORDINARY_WRITES.keys(), "Every function needs a case here."
    now = timezone.now()
    client_id = uuid.uuid4()
    written = tables_after(writes, now, client_id)
    assert written == tables_after(ORDINARY_WRITES, now, client_id)
    assert len(written[Span]) == Span.objects.count() + 2
