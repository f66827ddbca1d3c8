import json
from collections import Counter

import numpy as np
import pytest
from django.core.files.storage import default_storage

from active_learning.models import ModelVersion
from active_learning.sampling import filling
from jobs.models import Job
from tests.support.files import prose, verse
from tests.support.team import Team, add_book, by_shape, run_jobs


@pytest.fixture
def team(admin):
    for book in range(6):
        pages = [(verse if page % 3 == 0 else prose)(f"{book}/{page}") for page in range(21)]
        add_book(f"b{book}", pages, title="Collected Poems" if book < 2 else "Essays")
    team = Team(admin)
    team.project.labels.filter(name="POETRY").update(name="ODE")  # so that its model is the forest
    return team


def use(team, **weights):
    team.admin.patch(team.path + "sampling/", weights=weights)
    run_jobs()


def queued(team):
    return team.project.draws.filter(state="queued").order_by("pk")


def test_a_burst_of_labels_trains_one_model_which_then_chooses_the_pages(team, admin):
    use(team, certain=1)
    team.work(admin, [by_shape] * 24)
    assert Job.objects.filter(kind="retrain").count() == 1
    run_jobs()
    (model,) = team.report("learning")["models"]
    learned = sum(not row["held_out"] for row in team.rows())
    assert (model["number"], model["pages"], model["curve"][-1]["auc"]) == (1, learned, 1)

    ranked = list(queued(team).values_list("page", flat=True))
    _, *served = team.work(admin, [by_shape] * 9)  # the first was already held before the model came
    assert [task["page"]["id"] for task in served] == ranked[:8]
    assert {(row["strategy"], row["model_version"], row["label"]) for row in team.rows()[-8:]} == {
        ("certain", 1, "ODE")
    }
    assert {"strategy": "certain", "labelled": 8, "positive": 8} in team.report("progress")["strategies"]


def test_one_class_trains_nothing_and_the_fallback_is_named(team, admin):
    use(team, uncertain=1)
    team.work(admin, ["PROSE"] * 19 + ["skipped", "PROSE"])
    run_jobs()
    learning = team.report("learning")
    assert learning["models"] == []
    assert "waits for pages both with and without poetry" in Job.objects.get(kind="retrain").message
    (fallback,) = learning["fallbacks"]
    assert (fallback["drawn_instead"], fallback["reason"][:28]) == (["random"], "uncertain: there is no model")
    assert len({task["page"]["id"] for task in team.work(admin, ["PROSE"] * 10)}) == 10
    assert {row["fallback"] for row in team.rows()} == {fallback["reason"]}


def test_the_model_learns_whichever_labels_are_positive_and_never_from_skips(team, admin):
    team.work(admin, ["RECIPE"] * 3 + ["POETRY"] * 5 + ["skipped"] * 2)
    for name, positive in (("RECIPE", True), ("POETRY", False)):
        admin.patch(f"{team.path}labels/{team.labels[name]}/", positive=positive)
    run_jobs()
    with default_storage.open(ModelVersion.objects.get().file) as file:
        card = json.loads(np.load(file, allow_pickle=False)["card"].item())
    learned = [row for row in team.rows()[:8] if not row["held_out"]]
    expected = [["Books", row["book"], row["leaf"], row["label"] == "RECIPE"] for row in learned]
    assert card["training_set"] == expected

    admin.post(team.path + "retrain/")
    run_jobs()
    assert ModelVersion.objects.count() == 1


def test_a_model_of_other_positives_is_retired(team, admin):
    team.work(admin, [by_shape] * 12)
    run_jobs()
    assert queued(team).exclude(model_version=None).exists()
    for name, positive in (("RECIPE", True), ("POETRY", False)):
        admin.patch(f"{team.path}labels/{team.labels[name]}/", positive=positive)
    run_jobs()
    assert (team.report("learning")["models"], queued(team).exclude(model_version=None).count()) == ([], 0)


def test_a_lost_model_file_stops_nothing_and_is_replaced(team, admin):
    team.work(admin, [by_shape] * 12)
    run_jobs()
    default_storage.delete(ModelVersion.objects.get().file)
    use(team, certain=1)
    admin.post(team.path + "retrain/")
    run_jobs()
    assert set(queued(team).values_list("model_version", flat=True)) == {2}


def test_a_new_mix_replaces_the_queue_and_the_old_draws_stay_logged(team):
    use(team, random=1)
    use(team, metadata=1)
    assert Counter(team.project.draws.values_list("state", "strategy")).keys() >= {("withdrawn", "random")}
    assert set(queued(team).filter(strategy="metadata").values_list("book__title", flat=True)) == {"Collected Poems"}
    team.project.refresh_from_db()
    assert team.project.drawn_count == team.project.pool.filter(drawn=True).count() == queued(team).count() == 24


def test_the_queue_is_topped_up_until_every_page_is_done(team, admin):
    for _ in range(9):
        if team.project.model_versions.exists():  # one model is enough here
            Job.objects.filter(kind="retrain", state="queued").delete()
        run_jobs()
        team.work(admin, [by_shape] * 14)
    assert team.held_tasks(admin) == []
    rows = team.rows()
    assert len({(row["book"], row["leaf"]) for row in rows}) == 126
    assert {row["strategy"] for row in rows} == {"random", "metadata", "expansion", "uncertain", "certain"}
    assert not [row for row in rows if "no worker" in row["fallback"]]


def test_a_large_pool_is_sampled_by_book_but_keeps_the_matching_books(team, monkeypatch):
    monkeypatch.setattr(filling, "MOST_PAGES_CONSIDERED", 21)
    use(team, metadata=1, random=0.001)
    assert queued(team).filter(strategy="metadata").values("book").order_by().distinct().count() == 2


@pytest.mark.parametrize(
    "change", [{"weights": {"random": 0}}, {"weights": {"best": 1}}, {"weights": {"random": -1}}, {"terms": "123"}]
)
def test_a_plan_that_cannot_work_is_refused(admin, change):
    admin.patch(Team(admin, pages=1).path + "sampling/", 400, **change)
