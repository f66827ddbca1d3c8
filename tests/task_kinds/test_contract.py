"""What every kind of task must do, through the API. A new kind needs an entry in `examples.py`."""

import io
import json
import re
import uuid
import zipfile

import pytest
from django.core.exceptions import ImproperlyConfigured

from annotations.core.task_kind import TaskKind, check_kinds, kind_names, kind_of
from tests.support.team import run_jobs
from tests.task_kinds.examples import EXAMPLES
from tests.task_kinds.rating import Rating, RatingAnswers, RatingRelease


class Project:
    """Anna and Ben share a batch of three items."""

    def __init__(self, admin, kind):
        self.example = EXAMPLES[kind]
        self.team = team = self.example.make_project(admin)
        assert team.project.kind == kind
        self.admin = admin
        self.path = team.path
        self.first, self.second, self.invalid = self.example.answers(team.labels)
        self.anna = team.add("anna")
        self.ben = team.add("ben")
        admin.patch(team.path, batches_only=True)
        team.batch(self.anna, self.ben, source="filter", pages=3, overlap_share=1)

    def answer(self, member, task, content, **fields):
        return self.team.answer(member, task, "labelled", **content, **fields)

    def answer_all(self, member, *contents):
        tasks = []
        for content in contents:
            (task,) = self.team.held_tasks(member)
            self.answer(member, task, content)
            tasks.append(task)
        return tasks

    def disagree_on_the_last(self):
        """Returns Anna's task for that item."""
        tasks = self.answer_all(self.anna, self.first, self.second, self.first)
        self.answer_all(self.ben, self.first, self.second, self.second)
        return tasks[-1]

    def read(self, json_lines):
        return [self.example.read_export(json.loads(line)) for line in json_lines.splitlines()]

    def release(self, name):
        made = self.admin.post(self.path + "releases/", name=name, dev_share=0, test_share=0)
        run_jobs()
        content = self.admin.download(f"{self.path}releases/{made['id']}/download/")
        return made["id"], zipfile.ZipFile(io.BytesIO(content))


@pytest.fixture(params=kind_names())
def project(request, admin):
    return Project(admin, request.param)


def says(saved, content):
    """Whether a reply holds what was sent, and nothing more. A span comes back with its note and doubt."""
    spans = [{name: span[name] for name in ("start", "end", "label")} for span in saved["spans"]]
    nothing = {"label": None, "spans": [], "value": None}
    return {"label": saved["label"], "spans": spans, "value": saved["value"]} == nothing | content


def test_an_answer_is_checked_saved_once_revised_and_undone(project):
    anna = project.anna
    (task,) = project.team.held_tasks(anna)
    project.answer(anna, task, project.invalid, expect=400)
    takes = kind_of(project.team.project).answers
    if not takes.takes_value:
        assert "no value" in project.answer(anna, task, project.first, value=3, expect=400)["detail"]

    answer_id = str(uuid.uuid4())
    for _ in range(2):
        saved = project.answer(anna, task, project.first, id=answer_id)
        assert says(saved["annotation"], project.first)
        assert (saved["annotation"]["revision"], saved["labelled"]) == (1, 1)
    project.answer(anna, task, project.second, id=answer_id, expect=409)

    project.answer(anna, task, project.second, base_revision=1)
    step = anna.get(project.path + "last-step/")
    assert says(step["task"]["latest"], project.second)
    assert says(step["before"], project.first)

    assert project.team.answer(anna, task, "undone", base_revision=2)["labelled"] == 0
    assert project.admin.download(f"{project.path}export/{project.example.main_export}") == b""
    assert project.team.answer(anna, task, "skipped", base_revision=3)["skipped"] == 1


def test_a_batch_goes_through_agreement_adjudication_export_and_release(project):
    first, second = project.example.exported
    disputed = project.disagree_on_the_last()
    (batch,) = project.team.report("batches")
    assert batch["headway"] == {"labelled": 6, "skipped": 0, "left": 0}
    assert project.team.report("progress")["disputed"] == 1

    agreement = project.team.report("agreement")
    assert agreement["overall"]["scores"]["pages"] == 3
    assert 0 < agreement["overall"]["scores"]["cohen"]["value"] < 1
    (confusion,) = [cell for cell in agreement["confusion"] if cell["first"] != cell["second"]]
    cell = project.admin.get(project.path + "agreement/pages/", first=confusion["first"], second=confusion["second"])
    assert [each["item"] for each in cell["pages"]] == [disputed["item"]]

    exports = {
        name: project.admin.download(f"{project.path}export/{name}") for name in kind_of(project.team.project).exports
    }
    answers = project.read(exports[project.example.main_export])
    assert sorted(answers) == sorted([first, second, first, first, second, second])

    assert [case["item"] for case in project.team.report("cases")["cases"]] == [disputed["item"]]
    case = project.team.case(disputed)
    assert (case["standing"], len(case["disputes"])) == ("disputed", 1)
    assert says(case["versions"][0], project.first)
    assert says(case["versions"][1], project.second)
    before, files = project.release("before")
    assert sorted(project.read(files.read("gold/train.jsonl"))) == sorted([first, second])

    project.team.decide(disputed, **project.invalid, expect=400)
    project.team.decide(disputed, **project.second)
    case = project.team.case(disputed)
    assert case["standing"] == "decided"
    assert says(case["gold"], project.second)

    after, files = project.release("after")
    assert sorted(project.read(files.read("gold/train.jsonl"))) == sorted([first, second, second])
    assert sorted(project.read(files.read("annotations.jsonl"))) == sorted(answers)
    assert kind_of(project.team.project).release.title in files.read("README.md").decode()
    comparison = project.admin.get(f"{project.path}releases/{before}/compare/{after}/")
    assert (comparison["same"], comparison["added"], comparison["changed"]) == (2, 1, 0)
    assert len(comparison["pages"][0]["gained"]) == project.example.marks


def test_a_majority_settles_a_dispute_and_that_can_be_undone(project):
    disputed = project.disagree_on_the_last()
    assert project.admin.post(project.path + "cases/settle/")["pages"] == 0  # a tie
    cara = project.team.add("cara")
    project.team.batch(cara, source="list", page_ids=[disputed["item"]])
    project.answer_all(cara, project.second)

    assert project.admin.post(project.path + "cases/settle/")["pages"] == 1
    assert says(project.team.case(disputed)["gold"], project.second)
    settling = project.team.report("operations")["operations"][0]
    project.admin.post(f"{project.path}operations/{settling['id']}/undo/")
    assert project.team.case(disputed)["standing"] == "disputed"


def test_work_that_is_set_aside_is_nowhere_until_it_is_brought_back(project):
    admin, team = project.admin, project.team
    first, second = project.example.exported
    cara = team.add("cara")
    disputed = project.disagree_on_the_last()
    team.decide(disputed, **project.second)
    release, _ = project.release("before")

    def exports():
        names = [name for name in kind_of(team.project).exports if not name.endswith((".zip", ".json"))]
        return {name: admin.download(f"{project.path}export/{name}") for name in names}

    def state():
        old_release = admin.download(f"{project.path}releases/{release}/download/")
        return old_release, exports(), team.report("progress"), team.report("agreement"), team.case(disputed)

    before = state()
    admin.post(team.aside_route(project.ben))
    old_release, files, progress, agreement, case = state()
    assert old_release == before[0]
    assert sorted(project.read(files[project.example.main_export])) == sorted([first, second, first])
    assert not [name for name, content in files.items() if re.search(rb"\bben\b", content)]
    assert (progress["disputed"], agreement["overall"]["scores"]["pages"]) == (1, 0)
    assert (case["standing"], len(case["versions"])) == ("stale", 1)
    assert {each["annotator"] for each in team.report("annotations")["answers"]} == {"anna"}

    assert len(team.held_tasks(cara, preload=3)) == 3
    admin.send("delete", team.aside_route(project.ben))
    assert team.held_tasks(cara) == []
    assert state() == before

    admin.post(team.aside_route(project.ben))
    project.answer_all(cara, project.first)
    _, files = project.release("aside")
    manifest = json.loads(files.read("manifest.json"))
    assert (len(manifest["people"]), manifest["people_set_aside"]) == (2, 1)
    assert len(project.read(files.read("annotations.jsonl"))) == 4
    assert "set aside all the work of one person" in files.read("README.md").decode()


def test_a_known_answer_scores_practice(project):
    disputed = project.disagree_on_the_last()
    project.team.decide(disputed, **project.second, known=True)
    scores = []
    for name, content in (("right", project.second), ("wrong", project.first)):
        newcomer = project.team.add(name)
        project.team.batch(newcomer, source="practice")
        (task,) = project.answer_all(newcomer, content)
        result = newcomer.get(f"{project.path}tasks/{task['id']}/lesson/")
        assert says(result["given"], content)
        assert says(result["right"], project.second)
        scores.append(result["score"])
    assert scores[0] == 1
    assert 0 <= scores[1] < 1


@pytest.mark.parametrize("kind", ["page", "rating"])
def test_the_list_of_answers_can_keep_to_those_that_differ(admin, kind):
    project = Project(admin, kind)
    disputed = project.disagree_on_the_last()
    answers = admin.get(project.path + "annotations/", disputed=True)["answers"]
    assert [each["item"] for each in answers] == [disputed["item"]] * 2


def test_a_kind_that_lacks_a_method_cannot_be_made():
    class Bare(TaskKind):
        pass

    with pytest.raises(TypeError, match="agreement"):
        Bare()


@pytest.mark.parametrize(
    ("owner", "part"), [(Rating, "exports"), (RatingAnswers, "takes_spans"), (RatingRelease, "table")]
)
def test_a_kind_that_lacks_an_attribute_fails_the_check_at_start_up(monkeypatch, owner, part):
    monkeypatch.delattr(owner, part)
    with pytest.raises(ImproperlyConfigured, match=f"{owner.__name__} lacks .*: {part}"):
        check_kinds([Rating()])


def test_two_kinds_cannot_share_a_template():
    with pytest.raises(ImproperlyConfigured, match="template named rating"):
        check_kinds([Rating(), Rating()])
