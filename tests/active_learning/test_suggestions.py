import pytest
from django.utils import timezone

from annotations.models import Task
from jobs.models import Job, Queue, Worker
from jobs.running import drain
from tests.support.entities import tiny_bert
from tests.support.team import SpanTeam, run_jobs

TEXTS = [f"Page {number}: John Keats met Keats in Rome, by the old man." for number in range(6)]
JOHN = (8, 18, "PER")
KEATS = (23, 28, "PER")
ROME = (32, 36, "LOC")
MAN = (41, 52, "PER")


@pytest.fixture
def team(admin):
    return SpanTeam(admin, TEXTS)


def offered(team, member, task):
    return member.get(f"{team.path}tasks/{task['id']}/suggestions/")["spans"]


def places(team, suggestions):
    names = {pk: name for name, pk in team.labels.items()}
    return [(each["start"], each["end"], names[each["label"]]) for each in suggestions]


def test_names_already_labelled_are_suggested_but_never_saved_unasked(team):
    ann = team.add("ann")
    bob = team.add("bob")
    [first] = team.held_tasks(ann)
    assert offered(team, ann, first) == []
    team.mark(ann, first, JOHN, KEATS, ROME, MAN)
    [task] = team.held_tasks(bob)
    shown = offered(team, bob, task)
    assert places(team, shown) == [JOHN, KEATS, ROME]
    team.mark(bob, task, JOHN, (*ROME[:2], "PER"), suggested=shown)
    assert team.marked()["bob"] == [("John Keats", "PER"), ("Rome", "PER")]
    assert team.report("entities/models")["acceptance"] == [{"source": "names", "shown": 3, "kept": 1}]
    assert {row["annotator"]: row["suggestions_shown"] for row in team.rows()} == {"ann": False, "bob": True}


def test_a_name_with_two_labels_is_offered_with_both(team):
    [task] = team.mark(team.admin, team.held_tasks(team.admin)[0], ROME, (*ROME[:2], "ORG"))["tasks"]
    assert places(team, offered(team, team.admin, task)) == [ROME, (*ROME[:2], "ORG")]


def test_a_name_follows_gold_and_a_withdrawn_answer_suggests_nothing(team):
    ann = team.add("ann")
    [first] = team.held_tasks(ann)
    [second] = team.mark(ann, first, KEATS)["tasks"]
    team.answer(ann, first, "undone", base_revision=1)
    assert offered(team, ann, second) == []
    team.mark(ann, first, (*ROME[:2], "PER"), base_revision=2)
    team.decide(first, spans=[{"start": ROME[0], "end": ROME[1], "label": team.labels["LOC"]}])
    assert places(team, offered(team, ann, team.held_tasks(ann)[0])) == [ROME]


def test_overlapped_pages_are_blind_unless_the_admin_says_otherwise(admin):
    team = SpanTeam(admin, TEXTS, overlap_share=1)
    ann = team.add("ann")
    bob = team.add("bob")
    [second] = team.mark(ann, team.held_tasks(ann)[0], ROME)["tasks"]
    assert offered(team, ann, second) == []
    admin.patch(team.path + "entities/plan/", suggest_on_overlap=True)
    assert places(team, offered(team, ann, second)) == [ROME]
    [twin] = team.held_tasks(bob)
    assert Task.objects.filter(draw__page=twin["page"]["id"]).count() == 2
    assert offered(team, bob, twin) == [], "a colleague's answer to the same page must not show through"
    team.mark(bob, twin, ROME, suggested=offered(team, ann, second))
    assert team.report("agreement")["helped"] == 1
    admin.patch(team.path + "entities/plan/", suggest=False)
    assert offered(team, ann, second) == []


def test_nobody_sees_the_suggestions_or_models_of_others(team):
    ann = team.add("ann")
    bob = team.add("bob")
    bob.get(f"{team.path}tasks/{team.held_tasks(ann)[0]['id']}/suggestions/", 404)
    for route in ("plan", "models", "doubts", "names", "mentions"):
        bob.get(f"{team.path}entities/{route}/", 403)
    team.add("rae", "researcher").patch(team.path + "entities/plan/", 403, suggest=False)


def test_a_ready_tagger_suggests_on_the_very_first_page(team, settings, tmp_path):
    settings.NER_TAGGERS = [tiny_bert(tmp_path, ["O", "B-MISC", "I-PER"])]
    team.admin.patch(team.path + "entities/plan/", ready_tagger=settings.NER_TAGGERS[0])
    run_jobs()
    [task] = team.held_tasks(team.admin)
    offered(team, team.admin, task)
    run_jobs()
    whole = {"start": 0, "end": len(TEXTS[0]), "label": team.labels["PER"], "source": "ready", "link": ""}
    assert offered(team, team.admin, task) == [whole | {"suggester": team.project.suggesters.get().pk}]
    assert not Job.objects.filter(finished_at=None).exists()


@pytest.mark.parametrize("field", ["recipe", "ready_tagger"])
def test_an_admin_cannot_name_a_folder_or_model_that_the_site_does_not_offer(team, tmp_path, field):
    assert "offers only" in team.admin.patch(team.path + "entities/plan/", 400, **{field: str(tmp_path)})["detail"]


def test_the_server_knows_what_it_suggested_whatever_the_client_says(team):
    ann = team.add("ann")
    bob = team.add("bob")
    team.mark(ann, team.held_tasks(ann)[0], JOHN, ROME)
    [task] = team.held_tasks(bob)
    offered(team, bob, task)
    team.mark(bob, task, JOHN, suggested=[])
    assert {row["annotator"]: row["suggestions_shown"] for row in team.rows()} == {"ann": False, "bob": True}
    assert team.report("entities/models")["acceptance"] == [{"source": "names", "shown": 2, "kept": 1}]


def test_suggestions_are_pending_while_their_tagger_is_being_fetched(team, settings, tmp_path):
    settings.NER_TAGGERS = [str(tmp_path)]
    team.admin.patch(team.path + "entities/plan/", ready_tagger=settings.NER_TAGGERS[0])
    path = f"{team.path}tasks/{team.held_tasks(team.admin)[0]['id']}/suggestions/"
    assert not team.admin.get(path)["pending"], "no worker will come"
    fetch = Job.objects.filter(kind="run_suggester")
    Worker.objects.create(name="worker", queue=fetch.get().queue, seen_at=timezone.now())
    assert team.admin.get(path)["pending"]
    drain(Queue.SUGGESTING)  # the folder holds no tagger
    assert not team.admin.get(path)["pending"]
    assert [job["state"] for job in team.report("entities/models")["jobs"]] == ["failed"]
