import json
import uuid
from dataclasses import replace

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from evaluation.models import Source
from jobs.models import Job, Queue
from jobs.running import drain
from ner_model.recipes import RECIPES
from tests.support.editions import novel
from tests.support.entities import QUICK, spans_in, story, tiny_bert
from tests.support.evaluating import Evaluating
from tests.support.hipe import TWO_DOCUMENTS
from tests.support.team import Member, SpanTeam, add_book, import_answers, run_jobs

STRICT = "Mr.\tO\nDarcy\tB-PERSON\nsaid\tO\nshe\tO\nwas\tO\nlate\tO\n"
BROAD = "Mr\tB-PER\n.\tI-PER\nDarcy\tI-PER\nsaid\tO\nshe\tB-PER\nwas\tO\nlate\tO\n"


def test_from_files_to_the_grid_its_errors_and_its_exports(admin):
    work = Evaluating(admin)
    strict = work.add("gold", "=strict", {"in/Emma.tsv": STRICT})
    broad = work.add("gold", "broad", {"e.tsv": BROAD})
    run = work.add("run", "a|b", {"out.tsv": STRICT})
    stranger = work.add("run", "x", {"x.txt": novel(1, 9)})
    assert work.grid()[strict, run] == 1
    admin.patch(work.path, mapping={"PERSON": "PER"})
    assert (work.get()["cells"], work.get()["scoring"]["state"]) == ([], "queued")
    admin.get(work.path + "grid.md", 400)
    assert "not the same text" in work.grid()[broad, stranger]

    assert admin.download(work.path + "grid.csv?measure=overlap&figure=recall").decode("utf-8-sig").splitlines() == [
        "overlap recall,'=strict,broad", "a|b,1.0,0.5", "x,,",
    ]  # fmt: skip
    assert "| a\\|b | 100.00 | 0.00 |" in admin.download(work.path + "grid.md").decode()
    report = work.get(f"cells/{strict}/{broad}/")
    assert [(each["name"], each["side"]) for each in report["patterns"]] == [
        ("An honorific in front", "predicted"), ("Pronouns", "predicted"),
    ]  # fmt: skip
    assert [row["name"] for row in report["card"]["documents"]] == ["Emma"]
    [missed] = work.get(f"cells/{broad}/{run}/differences/", kind="missed")["differences"]
    assert missed["gold"]["text"] == {"before": "Mr . Darcy said ", "words": "she", "after": " was late"}
    assert len(admin.download(f"{work.path}cells/{broad}/{run}/differences.csv").splitlines()) == 3
    assert work.get(f"cells/{broad}/{run}/", measure="overlap")["kinds"] == {"missed": 1}
    assert work.get(f"cells/{broad}/{run}/differences/", measure="overlap")["total"] == 1
    assert len(admin.download(f"{work.path}cells/{broad}/{run}/differences.csv?measure=token").splitlines()) == 4

    second = work.add("run", "other", {"out.tsv": BROAD})
    run_jobs()
    assert {each["gold"]: each["test"]["difference"] for each in work.get("tests/", first=run, second=second)} == {
        strict: 1,
        broad: -1,
    }
    admin.send("delete", work.path)
    assert default_storage.listdir("evaluations")[1] == []


def test_text_that_a_run_lacks_is_missed_but_two_gold_standards_are_compared_on_shared_text(admin):
    other_novel = "".join(f"{word}\tO\n" for word in novel(1, 4).split()) + "Tom\tB-PER\nLee\tB-PER\n"
    work = Evaluating(admin)
    whole = work.add("gold", "whole", {"a.tsv": BROAD, "b.tsv": other_novel})
    half, run = (work.add(part, "half", {"a.tsv": BROAD}) for part in ("gold", "run"))
    assert work.grid() == {(whole, run): pytest.approx(2 / 3), (whole, half): 1, (half, run): 1}
    admin.patch(work.path, lacking_is_missed=False)
    assert work.grid()[whole, run] == 1
    assert admin.post("evaluations/", name="Flat", flatten=True)["flatten"]


def test_a_hipe_run_is_scored_by_the_rules_of_hipes_scorer(admin):
    work = Evaluating(admin)
    submitted = TWO_DOCUMENTS.replace("B-scope", "b-SCOPE").replace("won\tO", "won\tB-victory")
    gold = work.add("gold", "gold", {"gold.tsv": TWO_DOCUMENTS}, columns=[1])
    run = work.add("run", "run", {"run.tsv": submitted}, columns=[1])
    assert work.grid() == {(gold, run): 1}


def test_a_file_is_read_in_the_encoding_that_is_named(admin):
    work = Evaluating(admin)
    content = "Łódź\tB-LOC\nśpi\tO\n"
    gold = work.add("gold", "gold", {"gold.tsv": content})
    run = work.add("run", "run", {"run.tsv": content.encode("cp852")}, encoding="cp852")
    assert work.grid() == {(gold, run): 1}
    assert "Read as cp852: run.tsv" in Source.objects.get(pk=run).notes[0]


def test_a_slip_is_named_with_its_fix_and_the_name_can_be_used_again(admin):
    work = Evaluating(admin)
    files = {"set/a.tsv": BROAD, "set/b.tsv": BROAD.replace("she\tB-PER", "she\tB PER")}
    work.add("gold", "g", files)
    Job.objects.update(not_before=timezone.now())
    drain(Queue.IMPORTS)
    [source] = work.get()["sources"]
    assert (source["job"]["message"][:14], source["fixes"]) == ("b.tsv: line 5:", {"B PER": "B-PER"})
    work.add("gold", "g", files, mapping=source["fixes"])
    drain(Queue.IMPORTS)
    assert [each["labels"] for each in work.get()["sources"]] == [{"PER": 4}]
    work.add("gold", "g", files, expect=409)


def test_a_release_against_the_projects_model_and_a_ready_tagger(admin, monkeypatch, settings, tmp_path):
    monkeypatch.setitem(RECIPES, "thesis", replace(QUICK, least_steps=80))
    for book in range(4):
        add_book(f"book-{book}", [story(10 * book + page, 8) for page in range(4)])
    team = SpanTeam(admin)
    while held := team.held_tasks(admin):
        team.mark(admin, held[0], *spans_in(held[0]["page"]["text"]))
    admin.post(team.path + "releases/", name="One")
    run_jobs()
    admin.patch(team.path + "entities/plan/", recipe="thesis")
    run_jobs()
    settings.NER_TAGGERS = [tiny_bert(tmp_path, ["O", "B-MISC"])]

    work = Evaluating(team.add("rae", "researcher"))
    offered = work.get("sources/")
    release = offered["releases"][0]["id"]
    model = offered["models"][0]["id"]
    test = work.add("gold", "test", release=release, split="test")
    whole = work.add("gold", "all", release=release)
    run_jobs()
    fair, on_all = (work.add("run", str(gold), model=model, texts=gold) for gold in (test, whole))
    ready = work.add("run", "ready", tagger=offered["taggers"][0], texts=test)
    grid = work.grid()
    sources = {each["id"]: each for each in work.get()["sources"]}
    assert (grid[test, fair] > 0.9, grid[test, ready], grid[test, whole]) == (True, 0, 1)
    assert (sources[test]["documents"], sources[whole]["documents"]) == (4, 16)
    assert not team.project.downloads.filter(user__username="rae")
    tagged = {row["name"] for row in work.get(f"cells/{whole}/{on_all}/")["card"]["documents"]}
    assert 0 < len(tagged) == sources[on_all]["documents"] / 4 < 4
    assert grid[whole, on_all] > 0.9
    left_out = {
        (cell["gold"], cell["other"]) for cell in work.get()["cells"] if "learned from" in str(cell["warnings"])
    }
    assert left_out == {(whole, fair), (whole, on_all)}
    assert team.project.downloads.filter(user__username="rae")
    work.add("run", "folder", tagger=str(tmp_path / "other"), texts=test, expect=400)

    elsewhere = Evaluating(SpanTeam(admin).add("sam", "researcher"))
    elsewhere.add("gold", "theirs", release=release, expect=404)
    elsewhere.member.get(work.path, 404)
    assert len(elsewhere.member.get("evaluations/")) == 1


def test_a_model_is_not_scored_on_a_learned_book_that_a_release_renamed(admin, monkeypatch):
    monkeypatch.setitem(RECIPES, "thesis", replace(QUICK, least_steps=5))
    team = SpanTeam(admin, collections=[])
    text = story(1)
    spans = [{"start": start, "end": end, "label": label} for start, end, label in spans_in(text)]
    import_answers(team, {"Emma by Ann.jsonl": json.dumps({"text": text, "spans": spans, "annotator": "Ann"})})
    admin.post(team.path + "releases/", name="One")
    admin.patch(team.path + "entities/plan/", recipe="thesis")
    run_jobs()

    work = Evaluating(admin)
    offered = work.get("sources/")
    gold = work.add("gold", "all", release=offered["releases"][0]["id"])
    run_jobs()
    work.add("run", "model", model=offered["models"][0]["id"], texts=gold)
    tagging = Job.objects.filter(kind="tag_source")
    drain(tagging.get().queue)
    assert "learned from every one" in tagging.get().message


@pytest.mark.parametrize("role", ["annotator", None])
def test_it_is_not_for_annotators_or_outsiders(admin, role):
    work = Evaluating(admin)
    member = SpanTeam(admin, ["a text"]).add("ann", role) if role else Member("nobody")
    member.post("evaluations/", 403, name="Mine")
    assert (
        member.client.put(f"/api/{work.path}uploads/{uuid.uuid4()}/?path=a", "a", content_type="text/plain").status_code
        == 404
    )


def test_a_run_with_scores_has_an_auc_in_the_grid(admin):
    scores = {"tokens": [[0, 3], [4, 9], [15, 18]], "labels": {"PERSON": [0.1, 0.3, 0.4]}}
    scored = json.dumps({"text": "Mr. Darcy said she was late", "spans": [], "token_scores": scores})
    work = Evaluating(admin)
    work.add("gold", "gold", {"gold.tsv": STRICT})
    runs = [work.add("run", "scored", {"run.jsonl": scored}), work.add("run", "plain", {"run.tsv": STRICT})]
    work.grid()
    aucs = {cell["other"]: cell["aucs"] for cell in work.get()["cells"]}
    assert (aucs[runs[0]]["labels"], aucs[runs[1]]) == ([{"name": "PERSON", "tokens": 1, "auc": 0.8}], None)
    assert admin.download(work.path + "grid.csv?figure=auc").decode("utf-8-sig").splitlines()[:4] == [
        "token AUC,gold,not wholly matched with", "scored: any label,0.8,gold", "scored: PERSON,0.8,gold",
        "plain: any label,,",
    ]  # fmt: skip
