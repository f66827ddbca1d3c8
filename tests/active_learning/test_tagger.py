from dataclasses import replace
from random import Random

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from active_learning.tagger import retraining
from active_learning.tagger.networks import load_network
from active_learning.tagger.reserved_books import is_reserved
from annotations.models import Draw, DrawState
from jobs.models import Job
from jobs.running import drain
from ner_model.recipes import RECIPES
from ner_model.training import train
from tests.support.entities import spans_in, story, tiny_bert
from tests.support.releases import gold_of, opened, release
from tests.support.tagging import label_stories, team_with_a_quick_model
from tests.support.team import add_book, run_jobs


@pytest.fixture
def team(admin, monkeypatch):
    return team_with_a_quick_model(admin, monkeypatch)


@pytest.fixture
def trained(team):
    label_stories(team, 15)
    run_jobs()
    return team


def held_out_books(team):
    return set(team.project.held_out_books())


def retrain(team):
    team.admin.post(team.path + "entities/models/")
    run_jobs()
    return team.report("entities/models")


def test_labels_bring_a_model_that_is_tested_suggests_and_can_be_taken_away(trained, tmp_path):
    learning = trained.report("entities/models")
    [model] = learning["models"]
    assert (learning["in_use"], model["test_books"]) == (1, 1)
    assert model["pages"] == sum(row["book"] not in held_out_books(trained) for row in trained.rows())
    assert model["f1"] > 0.9
    assert {each["label"] for each in model["labels"]} == {trained.labels[name] for name in ("PER", "LOC", "ORG")}

    kinds_of_book = set()
    held_out = held_out_books(trained)
    while len(kinds_of_book) < 2:
        [task] = trained.held_tasks(trained.admin)
        trained.report(f"tasks/{task['id']}/suggestions")
        run_jobs()
        shown = [
            each for each in trained.report(f"tasks/{task['id']}/suggestions")["spans"] if each["source"] == "model"
        ]
        right = {(start, end, trained.labels[name]) for start, end, name in spans_in(task["page"]["text"])}
        in_train = task["page"]["book"]["identifier"] not in held_out
        kinds_of_book.add(in_train)
        assert {(each["start"], each["end"], each["label"]) for each in shown} == (right if in_train else set())
        trained.answer(trained.admin, task, "skipped")

    (tmp_path / "m.zip").write_bytes(trained.admin.download(trained.path + "entities/models/1/download/"))
    (tmp_path / "a.txt").write_text("then Mr. Quill walked to Zanzibar in the rain .")
    call_command("tag_ner", tmp_path / "m.zip", tmp_path / "a.txt", "--out", tmp_path / "a.tsv", "--to", "conll")
    assert "Zanzibar\tB-LOC" in (tmp_path / "a.tsv").read_text()


def test_pages_that_the_model_is_unsure_of_are_drawn_among_random_ones(trained):
    words = story(1, 30).split()
    assert not is_reserved(trained.project, "muddle")
    add_book("muddle", [" ".join(Random(page).sample(words, 60)) for page in range(20)])
    retrain(trained)
    queued = Draw.objects.filter(state=DrawState.QUEUED)
    assert set(queued.values_list("strategy", flat=True)) == {"random", "uncertain"}
    first = queued.filter(strategy="uncertain").order_by("pk")[:5]
    assert {(draw.book.identifier, draw.model_version) for draw in first} == {("muddle", 1)}
    label_stories(trained, 8)
    retrain(trained)
    assert trained.project.split_by_book()["muddle"] == "train", "a model chose its pages"
    trained.admin.patch(trained.path + "entities/plan/", uncertain_share=0)
    run_jobs()
    assert not queued.filter(strategy="uncertain").exists()


def test_the_next_model_starts_warm_and_the_same_labels_train_none(trained):
    assert len(retrain(trained)["models"]) == 1
    label_stories(trained, 3)
    second, first = retrain(trained)["models"]
    assert (second["warm_from"], first["warm_from"]) == (1, None)


def test_a_recipe_with_another_encoder_starts_afresh(trained, monkeypatch, tmp_path):
    name = trained.project.entity_models.get().recipe
    encoder = tiny_bert(tmp_path / "bert")
    monkeypatch.setitem(RECIPES, name, replace(RECIPES[name], encoder=encoder, least_steps=5))
    label_stories(trained, 3)
    second, _ = retrain(trained)["models"]
    assert (second["warm_from"], second["encoder"]) == (None, encoder)


def test_a_warm_training_always_has_the_new_pages_and_every_label(trained, monkeypatch):
    setups = []
    monkeypatch.setattr(retraining, "_WORDS_WARM", 400)
    monkeypatch.setattr(retraining, "train", lambda recipe, setup, earlier: setups.append(setup) or earlier)
    held_out = held_out_books(trained)
    new = [task["page"] for task in label_stories(trained, 4) if task["page"]["book"]["identifier"] not in held_out]
    retrain(trained)
    learned = {" ".join(" ".join(text.words).replace("Mr .", "Mr.").split()) for text in setups[0].texts}
    assert new
    assert learned > {" ".join(page["text"].split()) for page in new}
    assert len(learned) < 8


def test_a_model_whose_file_is_damaged_is_replaced(trained):
    with default_storage.open(trained.project.entity_models.get().file, "wb") as file:
        file.write(b"lost")
    learning = retrain(trained)
    assert (learning["in_use"], learning["models"][0]["warm_from"]) == (2, None)


def test_a_releases_test_books_are_not_learned(team):
    label_stories(team, 10)
    path = release(team, "One")
    released = {row["book"]: row["split"] for row in gold_of(opened(team, path))}
    retrain(team)
    learned = {book for _, book, _ in load_network(team.project.entity_models.first()).card["training_set"]}
    assert set(released.values()) == {"train", "dev", "test"}
    assert learned == {book for book, split in released.items() if split == "train"}


def test_a_release_puts_no_book_that_a_model_has_learned_in_dev_or_test(trained):
    learned = {book for _, book, _ in load_network(trained.project.entity_models.get()).card["training_set"]}
    gold = gold_of(opened(trained, release(trained, "One", dev_share=0.4, test_share=0.4)))
    assert {row["split"] for row in gold if row["book"] in learned} == {"train"}
    assert {row["split"] for row in gold} == {"train", "dev", "test"}


def test_dev_books_choose_the_model_and_only_test_books_give_its_score(trained):
    splits = trained.project.split_by_book()
    for draw in trained.project.draws.filter(tasks__state="labelled"):
        if splits[draw.book.identifier] == "dev":
            trained.decide({"item": draw.item}, spans=[{"start": 0, "end": 1, "label": trained.labels["ORG"]}])
    model = retrain(trained)["models"][0]
    assert (model["number"], model["dev_f1"], model["rival_f1"]) == (2, 0, 0)
    assert model["f1"] > 0.9
    assert model["test_pages"] == sum(splits[row["book"]] == "test" for row in trained.rows())


def test_a_test_page_with_the_poem_of_a_training_page_is_not_scored(trained):
    splits = trained.project.split_by_book()
    labelled = {splits[draw.book.identifier]: draw for draw in trained.project.draws.filter(tasks__state="labelled")}
    for draw in (labelled["train"], labelled["test"]):
        poem = draw.book.poems.create(number=100, text="A poem", score=1, embedded=False, reprint=1)
        poem.parts.create(page=draw.page, lines=[0], title_lines=[])
    second, first = retrain(trained)["models"]
    assert second["test_pages"] == first["test_pages"] - 1


def test_a_worse_model_is_listed_but_not_used(trained, monkeypatch):
    monkeypatch.setattr(retraining, "train", lambda recipe, setup, _: train(recipe, replace(setup, most_steps=1)))
    label_stories(trained, 3)
    learning = retrain(trained)
    worse = learning["models"][0]
    assert (learning["in_use"], worse["number"], worse["accepted"], worse["downloadable"]) == (1, 2, False, False)
    assert worse["dev_f1"] < worse["rival_f1"]
    assert "model 1 stays in use" in learning["jobs"][0]["message"]


def test_a_model_is_replaced_afresh_once_work_that_it_learned_is_set_aside(team, monkeypatch):
    anna = team.add("anna")
    for _ in range(4):
        [task] = team.held_tasks(anna)
        team.mark(anna, task, *spans_in(task["page"]["text"]))
    label_stories(team, 12)
    run_jobs()
    earlier = team.project.entity_models.get()
    monkeypatch.setattr(retraining, "_STEPS_AFRESH", 1)  # so that it is the worse model
    team.admin.post(team.aside_route(anna))
    run_jobs()
    model = team.project.entity_models.first()
    assert (model.number, model.warm_from, model.accepted) == (2, None, True)
    assert model.pages < earlier.pages


def test_gold_is_learned_in_place_of_the_answer_and_test_books_never(team, monkeypatch):
    setups = []
    monkeypatch.setattr(
        retraining,
        "train",
        lambda recipe, setup: setups.append(setup) or train(recipe, replace(setup, most_steps=1)),
    )
    for task in label_stories(team, 15):
        team.decide(task, spans=[{"start": 0, "end": 1, "label": team.labels["ORG"]}])
    run_jobs()
    [setup] = setups
    assert {span for text in setup.texts for span in text.entities} == {(0, 0, "ORG")}
    assert {text.book for text in setup.texts}.isdisjoint(held_out_books(team))


def test_a_training_that_is_cancelled_leaves_no_model(team, monkeypatch):
    def cancelled_midway(recipe, setup):
        team.admin.post(f"{team.path}jobs/{Job.objects.get(state='running').pk}/cancel/")
        return train(replace(recipe, epochs=100), setup)

    monkeypatch.setattr(retraining, "train", cancelled_midway)
    label_stories(team, 15)
    run_jobs()
    learning = team.report("entities/models")
    assert (learning["models"], learning["jobs"][0]["state"]) == ([], "cancelled")


def test_with_nothing_to_download_no_weaker_model_is_trained(team, settings, tmp_path):
    settings.NER_ENCODERS = [str(tmp_path / "unreachable")]
    team.admin.patch(team.path + "entities/plan/", recipe=settings.NER_ENCODERS[0])
    label_stories(team, 2)
    team.admin.post(team.path + "entities/models/")
    drain("training")
    learning = team.report("entities/models")
    assert (learning["models"], learning["jobs"][0]["state"]) == ([], "failed")
    assert "could not be downloaded" in learning["jobs"][0]["message"]


def test_a_likely_error_goes_once_it_is_decided_or_dismissed(team):
    label_stories(team, 14)
    mistakes = label_stories(team, 2, lambda spans: [(*spans[0][:2], "ORG"), *spans[1:]])
    team.admin.patch(team.path + "entities/plan/", retrain_every=1000)
    Job.objects.filter(kind="retrain_entities").delete()
    team.admin.post(team.path + "entities/doubts/")
    run_jobs()

    def listed():
        found = team.report("entities/doubts")["doubts"]
        mistaken = [each for each in found if each["given"] and each["given"]["label"] == team.labels["ORG"]]
        return {each["page"]["id"]: each for each in mistaken if each["given"]["text"]["words"].startswith("Mr.")}

    doubts = listed()
    assert doubts.keys() == {task["page"]["id"] for task in mistakes}
    assert {each["proposed"]["label"] for each in doubts.values()} == {team.labels["PER"]}
    team.decide(mistakes[0], spans=[])
    team.admin.post(f"{team.path}entities/doubts/{doubts[mistakes[1]['page']['id']]['id']}/dismiss/")
    assert not listed()
    team.admin.post(team.path + "entities/doubts/")
    run_jobs()
    assert not listed()
