"""People and projects, driven through the API in this process."""

import io
import json
import uuid

from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from rest_framework.test import APIClient

from annotations.models import Project
from annotations.people.members import join_project
from corpus.actions import collection_named, describe_book, store_book
from formats.books.reading import BookPage
from formats.metadata import Metadata
from formats.page import build_page
from jobs.models import Job, JobState, Queue
from jobs.running import drain
from tests.support import files


class Member:
    def __init__(self, name, user=None, **fields):
        self.user = user or User.objects.create_user(name, **fields)
        self.client = APIClient()
        self.client.force_authenticate(self.user)

    @classmethod
    def named(cls, name):
        return cls(name, User.objects.get(username=name))

    def send(self, method, path, expect=None, **body):
        response = getattr(self.client, method)(
            f"/api/{path}", body or None, **({"format": "json"} if method != "get" else {})
        )
        assert response.status_code == expect if expect else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, expect=None, **query):
        return self.send("get", path, expect, **query)

    def post(self, path, expect=None, **body):
        return self.send("post", path, expect, **body)

    def patch(self, path, expect=None, **body):
        return self.send("patch", path, expect, **body)

    def download(self, path):
        response = self.client.get(path if path.startswith("/") else f"/api/{path}")
        assert response.status_code == 200, response.content
        return b"".join(response.streaming_content)


def page_of(text):
    lines = [[(word, box) for word, *box in line] for line in files.grid(text)]
    return build_page(lines, files.WIDTH, files.HEIGHT)


def add_book(identifier, texts, title="", collection="Books"):
    stored_in = collection_named(collection)
    store_book(stored_in, identifier, [BookPage(n, page_of(text)) for n, text in enumerate(texts, 1)], identifier)
    describe_book(stored_in.books.get(identifier=identifier), Metadata(title), overwrite=True)
    return stored_in


def run_jobs():
    """Everything that waits, whether or not it is due."""
    while Job.objects.filter(state=JobState.QUEUED).update(not_before=timezone.now()):
        for queue in Queue.values:
            drain(queue)
    assert not list(Job.objects.filter(state=JobState.FAILED).values_list("message"))


class Team:
    def __init__(self, admin, pages=0, **settings):
        """With `pages`, on a new book of that many; otherwise on the books added before."""
        collection = add_book("book", map(files.prose, range(pages))) if pages else collection_named("Books")
        settings = {"name": f"Test {Project.objects.count() or ''}", "overlap_share": 0, "seed": 1} | settings
        info = admin.post("projects/", **{"collections": [collection.pk]} | settings)
        self.admin = admin
        self.project = Project.objects.get(pk=info["id"])
        self.path = f"projects/{info['id']}/"
        self.labels = {label["name"]: label["id"] for label in info["labels"]}

    def add(self, name, role="annotator"):
        member = Member(name)
        join_project(self.project, member.user, role)
        return member

    def ids(self, *members):
        return [self.project.memberships.get(user=member.user).pk for member in members]

    def aside_route(self, member):
        return f"{self.path}members/{self.ids(member)[0]}/set-aside/"

    def batch(self, *people, route="batches/", expect=None, **fields):
        body = {"name": f"Batch {self.project.batches.count() + 1}", "source": "mix", "people": self.ids(*people)}
        return self.admin.post(self.path + route, expect, **body | fields)

    def finish(self, member, choice):
        """Answer all that they are given. Returns the tasks."""
        done = []
        while self.held_tasks(member):
            done += self.work(member, [choice])
        return done

    def case(self, task):
        return self.report(f"cases/{task['item']}")

    def decide(self, task, choice=None, expect=None, case=None, **fields):
        case = case or self.case(task)
        body = {"basis": case["basis"], "base_gold": case["gold"] and case["gold"]["id"]}
        body |= {"label": self.labels.get(choice)} | fields
        self.admin.post(f"{self.path}cases/{task['item']}/gold/", expect, **body)

    def publish(self, *rules, text="", expect=None, **fields):
        body = {"base_version": self.admin.get(self.path)["guidelines_version"], "text": text}
        body["rules"] = [{"kind": "include"} | rule for rule in rules]
        return self.admin.post(self.path + "guidelines/", expect, **body | fields)

    def held_tasks(self, member, preload=0):
        return member.post(self.path + "next/", preload=preload)["tasks"]

    def answer(self, member, task, choice, expect=None, **fields):
        """`choice` is a label's name, "skipped" or "undone"."""
        content = {"label": self.labels[choice]} if choice in self.labels else {"status": choice}
        body = {"id": str(uuid.uuid4()), "task": task["id"], "preload": 0} | content | fields
        return member.post(self.path + "annotations/", expect, **body)

    def work(self, member, choices):
        """Answer the next pages. A choice may be a function of the page. Returns their tasks."""
        held = self.held_tasks(member)
        done = []
        for choice in choices:
            done.append(held[0])
            label = choice(held[0]["page"]) if callable(choice) else choice
            held = self.answer(member, held[0], label)["tasks"]
        return done

    def report(self, name):
        return self.admin.get(f"{self.path}{name}/")

    def rows(self):
        return [json.loads(line) for line in self.admin.download(self.path + "export/labels.jsonl").splitlines()]


def by_shape(page):
    return "POETRY" if "moonlight" in page["text"] else "PROSE"


def run_import(*paths):
    """What `import_books --json` prints, and its exit status."""
    out = io.StringIO()
    status = 0
    try:
        call_command("import_books", *paths, collection="Books", json=True, stdout=out, stderr=io.StringIO())
    except SystemExit as stop:
        status = stop.code
    return json.loads(out.getvalue()), status


class SpanTeam(Team):
    def __init__(self, admin, texts=(), **settings):
        if texts:
            add_book("book", texts)
        super().__init__(admin, **{"template": "poetry-entities"} | settings)

    def mark(self, member, task, *spans, expect=None, **fields):
        """Each span is its start, end and label's name."""
        marked = [{"start": start, "end": end, "label": self.labels[name]} for start, end, name in spans]
        return self.answer(member, task, "labelled", expect, spans=marked, **fields)

    def rows(self):
        return [json.loads(line) for line in self.admin.download(self.path + "export/spans.jsonl").splitlines()]

    def marked(self):
        """By annotator: the words and label of each span."""
        found = {}
        for row in self.rows():
            found.setdefault(row["annotator"], []).extend(
                (row["text"][s["start"] : s["end"]], s["label"]) for s in row["spans"]
            )
        return found


def import_answers(team, contents, **options):
    upload = str(uuid.uuid4())
    for path, content in contents.items():
        team.admin.client.put(f"/api/uploads/{upload}/?path={path}", content, content_type="application/octet-stream")
    team.admin.post(team.path + "imports/", upload=upload, **options)
    run_jobs()
    return team.admin.get(team.path + "imports/")[0]
