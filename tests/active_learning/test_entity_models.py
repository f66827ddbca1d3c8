import csv
import io
from dataclasses import replace
from random import Random

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from active_learning.models import EntityPlan
from active_learning.tagger import retraining
from active_learning.tagger.networks import load_network
from active_learning.tagger.reserved_books import is_reserved
from annotations.models import Draw, DrawState
from entities import tagging
from jobs.models import Job
from jobs.running import drain
from ner_model.recipes import RECIPES
from ner_model.training import train
from tests.support.entities import QUICK, spans_in, story
from tests.support.releases import gold_of, opened, release
from tests.support.team import SpanTeam, add_book, run_jobs


@pytest.fixture
def team(admin, monkeypatch):
    monkeypatch.setitem(RECIPES, "thesis", QUICK)
    for book in range(5):
        add_book(f"book-{book}", [story(10 * book + page, 8) for page in range(8)])
    made = SpanTeam(admin)
    admin.patch(made.path + "entities/plan/", recipe="thesis", retrain_every=15)
    return made


def label(team, pages, change=lambda spans: spans):
    done = []
    for _ in range(pages):
        done += team.held_tasks(team.admin)
        team.mark(team.admin, done[-1], *change(spans_in(done[-1]["page"]["text"])))
    return done


@pytest.fixture
def taught(team):
    label(team, 15)
    run_jobs()
    return team


def held_out_books(team):
    return set(team.project.held_out_books())


def retrain(team):
    team.admin.post(team.path + "entities/models/")
    run_jobs()
    return team.report("entities/models")


def test_labels_bring_a_model_that_is_tested_suggests_and_can_be_taken_away(taught, tmp_path):
    learning = taught.report("entities/models")
    [model] = learning["models"]
    assert (learning["in_use"], model["test_books"]) == (1, 1)
    assert model["pages"] == sum(row["book"] not in held_out_books(taught) for row in taught.rows())
    assert model["f1"] > 0.9
    assert {each["label"] for each in model["labels"]} == {taught.labels[name] for name in ("PER", "LOC", "ORG")}

    helped, held_out = set(), held_out_books(taught)
    while len(helped) < 2:
        [task] = taught.held_tasks(taught.admin)
        taught.report(f"tasks/{task['id']}/suggestions")
        run_jobs()
        shown = [
            each for each in taught.report(f"tasks/{task['id']}/suggestions")["spans"] if each["source"] == "model"
        ]
        right = {(start, end, taught.labels[name]) for start, end, name in spans_in(task["page"]["text"])}
        helped.add(is_taught := task["page"]["book"]["identifier"] not in held_out)
        assert {(each["start"], each["end"], each["label"]) for each in shown} == (right if is_taught else set())
        taught.answer(taught.admin, task, "skipped")

    (tmp_path / "m.zip").write_bytes(taught.admin.download(taught.path + "entities/models/1/download/"))
    (tmp_path / "a.txt").write_text("then Mr. Quill walked to Zanzibar in the rain .")
    call_command("tag_ner", tmp_path / "m.zip", tmp_path / "a.txt", "--out", tmp_path / "a.tsv", "--to", "conll")
    assert "Zanzibar\tB-LOC" in (tmp_path / "a.tsv").read_text()


def test_pages_that_puzzle_the_model_are_drawn_among_random_ones(taught):
    words = story(1, 30).split()
    assert not is_reserved(EntityPlan.of(taught.project), "muddle")
    add_book("muddle", [" ".join(Random(page).sample(words, 60)) for page in range(20)])
    retrain(taught)
    queued = Draw.objects.filter(state=DrawState.QUEUED)
    assert set(queued.values_list("strategy", flat=True)) == {"random", "uncertain"}
    first = queued.filter(strategy="uncertain").order_by("pk")[:5]
    assert {(draw.book.identifier, draw.model_version) for draw in first} == {("muddle", 1)}
    label(taught, 8)
    retrain(taught)
    assert taught.project.split_by_book()["muddle"] == "train", "a model chose its pages"
    taught.admin.patch(taught.path + "entities/plan/", uncertain_share=0)
    run_jobs()
    assert not queued.filter(strategy="uncertain").exists()


def test_the_next_model_starts_warm_and_the_same_labels_train_none(taught):
    assert len(retrain(taught)["models"]) == 1
    label(taught, 3)
    second, first = retrain(taught)["models"]
    assert (second["warm_from"], first["warm_from"]) == (1, None)


def test_a_warm_training_always_has_the_new_pages_and_every_label(taught, monkeypatch):
    courses = []
    monkeypatch.setattr(retraining, "_WORDS_WARM", 400)
    monkeypatch.setattr(retraining, "train", lambda recipe, course, earlier: courses.append(course) or earlier)
    held_out = held_out_books(taught)
    new = [task["page"] for task in label(taught, 4) if task["page"]["book"]["identifier"] not in held_out]
    retrain(taught)
    learned = {" ".join(" ".join(sheet.words).replace("Mr .", "Mr.").split()) for sheet in courses[0].texts}
    assert new
    assert learned > {" ".join(page["text"].split()) for page in new}
    assert len(learned) < 8


def test_a_model_whose_file_is_damaged_is_replaced(taught):
    with default_storage.open(taught.project.entity_models.get().file, "wb") as file:
        file.write(b"lost")
    learning = retrain(taught)
    assert (learning["in_use"], learning["models"][0]["warm_from"]) == (2, None)


def test_a_releases_test_books_are_not_learned(team):
    label(team, 10)
    path = release(team, "One")
    released = {row["book"]: row["split"] for row in gold_of(opened(team, path))}
    retrain(team)
    learned = {book for _, book, _ in load_network(team.project.entity_models.first()).card["training_set"]}
    assert set(released.values()) == {"train", "dev", "test"}
    assert learned == {book for book, split in released.items() if split == "train"}


def test_a_release_puts_no_book_that_a_model_has_learned_in_dev_or_test(taught):
    learned = {book for _, book, _ in load_network(taught.project.entity_models.get()).card["training_set"]}
    gold = gold_of(opened(taught, release(taught, "One", dev_share=0.4, test_share=0.4)))
    assert {row["split"] for row in gold if row["book"] in learned} == {"train"}
    assert {row["split"] for row in gold} == {"train", "dev", "test"}


def test_dev_books_choose_the_model_and_only_test_books_give_its_score(taught):
    splits = taught.project.split_by_book()
    for draw in taught.project.draws.filter(tasks__state="labelled"):
        if splits[draw.book.identifier] == "dev":
            taught.decide({"item": draw.item}, spans=[{"start": 0, "end": 1, "label": taught.labels["ORG"]}])
    model = retrain(taught)["models"][0]
    assert (model["number"], model["dev_f1"], model["rival_f1"]) == (2, 0, 0)
    assert model["f1"] > 0.9
    assert model["test_pages"] == sum(splits[row["book"]] == "test" for row in taught.rows())


def test_a_test_page_with_the_poem_of_a_training_page_is_not_scored(taught):
    splits = taught.project.split_by_book()
    labelled = {splits[draw.book.identifier]: draw for draw in taught.project.draws.filter(tasks__state="labelled")}
    for draw in (labelled["train"], labelled["test"]):
        poem = draw.book.poems.create(number=100, text="A poem", score=1, embedded=False, reprint=1)
        poem.parts.create(page=draw.page, lines=[0], title_lines=[])
    second, first = retrain(taught)["models"]
    assert second["test_pages"] == first["test_pages"] - 1


def test_a_worse_model_is_listed_but_not_used(taught, monkeypatch):
    monkeypatch.setattr(retraining, "train", lambda recipe, course, _: train(recipe, replace(course, most_steps=1)))
    label(taught, 3)
    learning = retrain(taught)
    worse = learning["models"][0]
    assert (learning["in_use"], worse["number"], worse["accepted"], worse["downloadable"]) == (1, 2, False, False)
    assert worse["dev_f1"] < worse["rival_f1"]
    assert "model 1 stays in use" in learning["jobs"][0]["message"]


def test_gold_is_learned_in_place_of_the_answer_and_test_books_never(team, monkeypatch):
    courses = []
    monkeypatch.setattr(
        retraining,
        "train",
        lambda recipe, course: courses.append(course) or train(recipe, replace(course, most_steps=1)),
    )
    for task in label(team, 15):
        team.decide(task, spans=[{"start": 0, "end": 1, "label": team.labels["ORG"]}])
    run_jobs()
    [course] = courses
    assert {mark for sheet in course.texts for mark in sheet.entities} == {(0, 0, "ORG")}
    assert {sheet.book for sheet in course.texts}.isdisjoint(held_out_books(team))


def test_a_training_that_is_cancelled_leaves_no_model(team, monkeypatch):
    def cancelled_midway(recipe, course):
        team.admin.post(f"{team.path}jobs/{Job.objects.get(state='running').pk}/cancel/")
        return train(replace(recipe, epochs=100), course)

    monkeypatch.setattr(retraining, "train", cancelled_midway)
    label(team, 15)
    run_jobs()
    learning = team.report("entities/models")
    assert (learning["models"], learning["jobs"][0]["state"]) == ([], "cancelled")


def test_with_nothing_to_download_no_weaker_model_is_trained(team, settings, tmp_path):
    settings.NER_ENCODERS = [str(tmp_path / "unreachable")]
    team.admin.patch(team.path + "entities/plan/", recipe=settings.NER_ENCODERS[0])
    label(team, 2)
    team.admin.post(team.path + "entities/models/")
    drain("training")
    learning = team.report("entities/models")
    assert (learning["models"], learning["jobs"][0]["state"]) == ([], "failed")
    assert "could not be downloaded" in learning["jobs"][0]["message"]


def test_a_doubt_goes_once_it_is_decided_or_dismissed(team):
    label(team, 14)
    slips = label(team, 2, lambda spans: [(*spans[0][:2], "ORG"), *spans[1:]])
    team.admin.patch(team.path + "entities/plan/", retrain_every=1000)
    Job.objects.filter(kind="retrain_entities").delete()
    team.admin.post(team.path + "entities/doubts/")
    run_jobs()

    def doubted():
        found = team.report("entities/doubts")["doubts"]
        slipped = [each for each in found if each["given"] and each["given"]["label"] == team.labels["ORG"]]
        return {each["page"]["id"]: each for each in slipped if each["given"]["text"]["words"].startswith("Mr.")}

    doubts = doubted()
    assert doubts.keys() == {task["page"]["id"] for task in slips}
    assert {each["proposed"]["label"] for each in doubts.values()} == {team.labels["PER"]}
    team.decide(slips[0], spans=[])
    team.admin.post(f"{team.path}entities/doubts/{doubts[slips[1]['page']['id']]['id']}/dismiss/")
    assert not doubted()
    team.admin.post(team.path + "entities/doubts/")
    run_jobs()
    assert not doubted()


def test_a_tagged_collection_has_an_index_that_leads_to_pages_and_exports(taught, monkeypatch):
    monkeypatch.setattr(tagging, "_TURN_SECONDS", 0)
    add_book("first", ["It was late ."], collection="Others")
    line = "Yesterday Mr. Éluard walked to Zanzibar in the rain ."
    shelf = add_book("=new", [line, "It was late .", f"{line}\n{line}"], collection="Others")
    taught.admin.post(taught.path + "entities/names/", collection=shelf.pk)
    run_jobs()
    [name] = taught.admin.get(taught.path + "entities/names/", q="éLU")["names"]
    assert name == {"words": "Mr. Éluard", "label": "PER", "mentions": 3, "pages": 2, "books": 1}
    mentions = taught.admin.get(taught.path + "entities/mentions/", words="Zanzibar")["mentions"]
    assert [(each["index"], each["text"]["words"]) for each in mentions] == [(0, "Zanzibar"), *[(2, "Zanzibar")] * 2]
    assert len(taught.report(f"entities/pages/{shelf.books.get(identifier='=new').pages.get(index=0).pk}")) == 2

    taught.admin.patch(f"{taught.path}labels/{taught.labels['LOC']}/", name="TOWN")
    taught.admin.post(f"{taught.path}labels/{taught.labels['LOC']}/merge/", into=taught.labels["MISC"])
    taught.admin.patch(f"{taught.path}labels/{taught.labels['MISC']}/", name="TOWN")
    exported = taught.admin.download(taught.path + "entities/export/mentions.csv?label=TOWN").decode("utf-8-sig")
    assert {(row["book"], row["text"]) for row in csv.DictReader(io.StringIO(exported))} == {("'=new", "Zanzibar")}
    assert len(taught.rows()) == 15, "what a model finds is no label"
    assert taught.add("rae", "researcher").get(taught.path + "entities/names/")["total"] == 0, "not rae's collection"

    taught.admin.post(taught.path + "entities/names/", collection=shelf.pk)
    run_jobs()
    assert "already tagged" in taught.report("entities/names")["jobs"][0]["message"]
