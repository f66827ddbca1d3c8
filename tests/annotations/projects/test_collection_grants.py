"""Only a site admin gives a project a collection, and can take it back."""

import io
import json
import re
import zipfile

import pytest

from annotations.core.snapshot import Snapshot
from annotations.models import Project
from annotations.people.members import join_project
from tests.support import files
from tests.support.team import SpanTeam, Team, add_book, by_shape, run_jobs


@pytest.fixture
def lent(database):
    return add_book("lent", map(files.prose, range(10, 16)), collection="Lent")


def collections_of(team):
    return team.admin.get(team.path)["collections"]


def is_lent(task):
    return task["page"]["book"]["identifier"] == "lent"


def test_a_projects_admin_cannot_share_a_collection_that_they_merely_see(admin, lent):
    team = Team(admin, pages=2)
    elsewhere = Team(admin, collections=[lent.pk])
    owner = team.add("owner", "admin")
    friend = team.add("friend")
    join_project(elsewhere.project, owner.user, "annotator")
    own = collections_of(team)
    for collections in ([*own, lent.pk], []):
        owner.patch(team.path, 403, collections=collections)
    assert owner.patch(team.path, name="Renamed", collections=own)["collections"] == own
    assert [each["name"] for each in friend.get("collections/")] == ["Books"]


def test_taking_a_collection_back_keeps_its_answers_and_granting_it_again_resumes(admin, lent):
    team = Team(admin, pages=6, overlap_share=1)
    own = collections_of(team)
    admin.patch(team.path, collections=[*own, lent.pk])
    anna = team.add("anna")
    ben = team.add("ben")
    answered = [task for task in team.work(anna, [by_shape] * 5) if is_lent(task)]
    held = [task for task in team.held_tasks(anna, preload=3) if is_lent(task)]
    assert answered
    assert held
    team.decide(answered[0], "POETRY")
    run_jobs()
    before = [(row["book"], row["leaf"], row["label"]) for row in team.rows()]

    assert admin.patch(team.path, collections=own)["pages"] == 6
    run_jobs()
    assert [(row["book"], row["leaf"], row["label"]) for row in team.rows()] == before
    assert team.case(answered[0])["gold"]
    assert [each["name"] for each in anna.get("collections/")] == ["Books"]
    anna.get(f"pages/{held[0]['page']['id']}/words/", 404)
    assert not any(map(is_lent, team.finish(anna, by_shape) + team.finish(ben, by_shape)))
    end = Snapshot.of(Project.objects.get()).random_sample_end
    assert team.project.pool.filter(rank__lt=end).count() == 6
    assert team.report("estimates")["random_sample"]["pages"] == 6
    release = admin.post(team.path + "releases/", name="v1")["id"]
    run_jobs()
    release_zip = zipfile.ZipFile(io.BytesIO(admin.download(f"{team.path}releases/{release}/download/")))
    gold = [
        json.loads(line)
        for name in release_zip.namelist()
        if re.fullmatch(r"gold/.*jsonl", name)
        for line in release_zip.open(name)
    ]
    assert ("lent", answered[0]["page"]["leaf"]) in {(row["book"], row["leaf"]) for row in gold}

    assert admin.patch(team.path, collections=[*own, lent.pk])["pages"] == 12
    run_jobs()
    for member in (anna, ben):
        team.finish(member, by_shape)
    assert len({(row["book"], row["leaf"], row["annotator"]) for row in team.rows()}) == len(team.rows()) == 24
    assert Project.objects.get().undrawn_count == 0


def test_a_batch_serves_no_page_that_was_taken_back(admin, lent):
    team = Team(admin, pages=6, batches_only=True)
    own = collections_of(team)
    admin.patch(team.path, collections=[*own, lent.pk])
    anna = team.add("anna")
    team.batch(anna, source="list", list_text="lent", overlap_share=0)
    team.batch(anna, pages=4, overlap_share=0)
    assert is_lent(team.held_tasks(anna, preload=3)[0])
    admin.patch(team.path, collections=own)
    assert [is_lent(task) for task in team.finish(anna, by_shape)] == [False] * 4
    assert [batch["lacking"]["answers"] for batch in team.report("batches") if batch["lacking"]] == [6]


def test_a_following_project_loses_the_collection_too(admin, lent):
    pages = Team(admin, collections=[lent.pk])
    spans = SpanTeam(admin, collections=[], source_project=pages.project.pk)
    marker = spans.add("marker")
    (task,) = pages.work(admin, ["POETRY"])
    assert spans.held_tasks(marker)
    admin.patch(pages.path, collections=[])
    pages.decide(task, "LYRICS")
    assert spans.held_tasks(marker) == marker.get("collections/") == []
