"""Managing a team's suggesters through the API."""

import uuid

from django.utils import timezone

from active_learning.models import Suggester
from jobs.models import Job, Queue
from jobs.running import drain
from tests.support.team import run_jobs


def add(team, source, expect=None, **fields):
    return team.admin.post(team.path + "suggesters/", expect, source=source, **fields)


def path_of(team, suggester):
    return f"{team.path}suggesters/{suggester['id']}/"


def state_of(team, suggester):
    return team.admin.get(path_of(team, suggester))


def uploaded(team, contents):
    upload = str(uuid.uuid4())
    for name, content in contents.items():
        address = f"/api/{team.path}suggesters/uploads/{upload}/?path={name}"
        assert team.admin.client.put(address, content, content_type="application/octet-stream").status_code == 204
    return upload


def name_server(settings, backend, key=""):
    settings.SUGGESTER_SERVERS = {"lab": {"protocol": "ml-backend", "url": backend.url, "key": key}}


def asked(team, task, member=None):
    return (member or team.admin).get(f"{team.path}tasks/{task['id']}/suggestions/")


def served(team, task, member=None):
    """Once the workers have done."""
    asked(team, task, member)
    run_jobs()
    return asked(team, task, member)


def words(team, task, member=None):
    """The words, label and suggester's name of each span."""
    reply = served(team, task, member)
    text = team.project.tasks.get(pk=task["id"]).draw.page.text
    labels = dict(team.project.labels.values_list("pk", "name"))
    names = {each["id"]: each["name"] for each in reply["suggesters"]}
    return [(text[s["start"] : s["end"]], labels[s["label"]], names.get(s["suggester"])) for s in reply["spans"]]


def end_pauses():
    """Run the suggesters' jobs as if their pauses were over. Unlike `run_jobs`, it lets them fail."""
    Suggester.objects.update(retry_at=None)
    Job.objects.filter(queue=Queue.SUGGESTING).update(not_before=timezone.now())
    drain(Queue.SUGGESTING)
