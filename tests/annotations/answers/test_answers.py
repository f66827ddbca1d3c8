import json
import uuid

import pytest

from annotations.models import Annotation
from tests.support.team import Member, Team, run_jobs


def test_a_retry_saves_once_and_succeeds_each_time(admin):
    team = Team(admin, pages=3)
    (task,) = team.held_tasks(admin)
    answer_id = str(uuid.uuid4())
    replies = [team.answer(admin, task, "POETRY", id=answer_id) for _ in range(3)]
    assert replies[0] == replies[1] == replies[2]
    assert (Annotation.objects.count(), replies[0]["labelled"]) == (1, 1)
    team.answer(admin, task, "PROSE", 409, id=answer_id)


def test_an_outdated_save_is_refused_with_the_saved_version(admin):
    team = Team(admin, pages=1)
    (task,) = team.held_tasks(admin)
    team.answer(admin, task, "POETRY", comment="first tab")
    saved = team.answer(admin, task, "PROSE", 409)["saved"]
    assert (saved["revision"], saved["label"], saved["comment"]) == (1, team.labels["POETRY"], "first tab")
    assert [row["label"] for row in team.rows()] == ["POETRY"]


def test_undo_and_edits_are_new_revisions(admin):
    team = Team(admin, pages=2)
    (task,) = team.held_tasks(admin)
    team.answer(admin, task, "POETRY", active_ms=1500)
    undone = team.answer(admin, task, "undone", base_revision=1)
    assert (undone["tasks"][0]["id"], undone["labelled"], team.rows()) == (task["id"], 0, [])
    team.answer(admin, task, "PROSE", base_revision=2, active_ms=500)
    assert [(row["label"], row["revision"], row["seconds"]) for row in team.rows()] == [("PROSE", 3, 2)]
    revisions = admin.get(f"{team.path}tasks/{task['id']}/annotations/")
    assert [revision["status"] for revision in revisions] == ["labelled", "undone", "labelled"]


@pytest.mark.parametrize(
    "fields",
    [
        {"label": None},
        {"label": 10**6},
        {"label": 10**30},
        {"status": "skipped"},
        {"status": "undone", "label": None},
        {"base_revision": 2},
        {"id": "x"},
        {"comment": "a\0b"},
        {"comment": "x" * 100_001},
        {"active_ms": -1},
    ],
)
def test_bad_answers_are_refused_in_words(admin, fields):
    team = Team(admin, pages=1)
    assert team.answer(admin, team.held_tasks(admin)[0], "PROSE", 400, **fields)["detail"].endswith(".")
    assert not Annotation.objects.exists()


def test_an_annotator_learns_nothing_of_a_colleagues_answer_or_of_the_draw(admin):
    team = Team(admin, pages=1, overlap_share=1)
    run_jobs()
    first = team.add("colleague")
    second = team.add("second")
    (theirs,) = team.held_tasks(first)
    team.answer(first, theirs, "POETRY", comment="a sonnet")

    (mine,) = team.held_tasks(second)
    assert (mine["page"], mine["latest"]) == (theirs["page"], None)
    replies = [mine, second.get(team.path), team.answer(second, mine, "PROSE"), second.get(team.path + "annotations/")]
    assert not [word for word in ("colleague", "sonnet", "strategy", "score", "rank") if word in json.dumps(replies)]
    assert second.get(team.path + "annotations/", label=team.labels["POETRY"])["answers"] == []
    second.get(f"{team.path}tasks/{theirs['id']}/annotations/", 404)
    team.answer(second, theirs, "PROSE", 404)
    second.get(team.path + "annotations/", 403, disputed=True)
    assert len(admin.get(team.path + "annotations/", disputed=True)["answers"]) == 2
    team.answer(second, mine, "POETRY", base_revision=1)
    assert admin.get(team.path + "annotations/", disputed=True)["answers"] == []


def test_history_is_paged_newest_first_and_filtered(admin):
    team = Team(admin, pages=5)
    done = [task["id"] for task in team.work(admin, ["PROSE", "skipped", "POETRY", "PROSE", "PROSE"])]

    def listed(**query):
        reply = admin.get(team.path + "annotations/", **query)
        return [answer["id"] for answer in reply["answers"]], reply["next"]

    newest, cursor = listed(limit=3)
    assert newest == done[:1:-1]
    assert listed(limit=3, before=cursor) == (done[1::-1], None)
    assert listed(status="skipped") == ([done[1]], None)


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("get", "", "admin annotator researcher"),
        ("post", "next/", "admin annotator"),
        *(
            ("get", f"{name}/", "admin researcher")
            for name in ("progress", "agreement", "members", "sampling", "learning")
        ),
        *(("get", f"{name}/", "admin researcher") for name in ("batches", "dashboard", "cases", "releases")),
        ("get", "agreement/pages/", "admin researcher"),
        ("get", "guidelines/", "admin annotator researcher"),
        *(("post", path, "admin") for path in ("cases/settle/", "guidelines/preview/")),
        ("get", "export/labels.csv", "admin researcher"),
        *(("post", path, "admin") for path in ("offer-skipped/", "retrain/")),
        *(("patch", path, "admin") for path in ("", "sampling/")),
        ("get", "invitations/", "admin"),
    ],
)
def test_each_role_may_do_its_own_work_and_no_more(admin, client, method, path, allowed):
    team = Team(admin, pages=1)
    url = f"/api/{team.path}{path}"
    for role in ("admin", "annotator", "researcher"):
        status = getattr(team.add(f"an-{role}", role).client, method)(url).status_code
        assert status < 300 if role in allowed else status == 403
    assert getattr(Member("outsider").client, method)(url).status_code == 404
    assert getattr(client, method)(url).status_code == 401


@pytest.mark.parametrize("path", ["projects/{}/", "books/{}/pages/0/", "books/1/pages/{}/", "jobs/{}/"])
def test_huge_ids_are_not_found(admin, path):
    admin.get(path.format(10**30), 404)
    Member("other").get(path.format(10**30), 404)


def test_saving_and_getting_the_next_page_takes_a_fixed_number_of_queries(admin, django_assert_num_queries):
    team = Team(admin, pages=60, overlap_share=0.5)
    annotator = team.add("annotator")
    run_jobs()
    held = team.answer(annotator, team.held_tasks(annotator, preload=3)[0], "PROSE", preload=3)["tasks"]
    for _ in range(3):  # any more, and the queue might ask to be topped up
        with django_assert_num_queries(27, info="Does every key press need the extra query?"):
            held = team.answer(annotator, held[0], "PROSE", preload=3)["tasks"]
