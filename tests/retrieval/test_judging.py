import io
import json
import zipfile

import ir_measures
import pytest
import pytrec_eval

from annotations.people.members import join_project
from jobs.models import Queue
from jobs.running import drain
from poems.models import Poem
from tests.support.searching import POEMS, Jury, add_poems, mark_reprints
from tests.support.team import Team, run_jobs

SORROW = {"grief": "DEFINITELY", "weeping": "DEFINITELY", "ferry": "MAYBE", "price": "NOT-POETRY"}


def strict(query, poem):
    return (
        SORROW.get(poem, "NOT-RELEVANT")
        if query == "sorrow"
        else {"ferry": "MAYBE", "price": "NOT-POETRY"}.get(poem, "NOT-RELEVANT")
    )


def other(query, poem):
    return (
        {"grief": "MAYBE", "ferry": "NOT-RELEVANT"}.get(poem, strict(query, poem))
        if query == "sorrow"
        else strict(query, poem)
    )


@pytest.fixture
def jury(admin):
    add_poems("odes", list(POEMS.values()))
    jury = Jury(admin)
    jury.pool("sorrow | Is it sad? | mood\nsea", "bm25", "expansion")
    return jury


@pytest.fixture
def judged(jury):
    jury.anna = jury.add("anna")
    jury.ben = jury.add("ben")
    jury.tasks = jury.judge(jury.anna, strict)
    jury.judge(jury.ben, other)
    return jury


def disputed_task(jury):
    return next(t for t in jury.tasks if (t["candidate"]["query"], t["page"]["leaf"]) == ("sorrow", 3))


def test_the_pool_is_the_union_of_the_runs_shuffled_and_blind(judged):
    seen = [(task["candidate"]["query"], task["page"]["leaf"]) for task in judged.tasks]
    pooled = {(key, name) for run in judged.project.runs.all() for key in run.ranking for name in run.ranking[key]}
    assert sorted(seen) == sorted(({"1": "sorrow", "2": "sea"}[key], int(name.split("/")[1])) for key, name in pooled)
    assert [query for query, _ in seen] not in (sorted(q for q, _ in seen), sorted((q for q, _ in seen), reverse=True))
    assert disputed_task(judged)["candidate"]["description"] == "Is it sad?"
    assert not any(word in json.dumps(judged.tasks) for word in ("bm25", "expansion", "rank", "score"))
    for route in ("pool/", "leaderboard/", "runs/1/", "export/qrels-lowest.txt"):
        judged.anna.get(judged.path + route, expect=403)


def test_agreement_is_strict_and_merged_for_each_query(judged):
    sorrow = judged.report("pool")["queries"][0]
    figures = ("pooled", "relevant_to_all", "relevant_to_any", "not_poetry", "agreement", "merged_agreement")
    assert [sorrow[name] for name in figures] == [4, 2, 3, 1, 0.5, 0.75]
    (row,) = (each for each in judged.report("agreement")["books"] if each["name"] == "sorrow")
    assert (row["scores"]["observed"]["value"], row["positive_or_not"]["observed"]["value"]) == (0.5, 0.75)


def test_qrels_take_the_lowest_highest_or_adjudicated_grade(judged):
    def ferry(grading):
        return [
            line[-1] for line in judged.file(f"qrels-{grading}.txt").splitlines() if line.startswith("1 0 odes/3/0+2")
        ]

    assert (ferry("lowest"), ferry("highest"), ferry("adjudicated")) == (["0"], ["1"], [])
    judged.decide(disputed_task(judged), "DEFINITELY")
    assert (ferry("lowest"), ferry("highest"), ferry("adjudicated")) == (["0"], ["1"], ["2"])
    assert "1 0 odes/6/0+2 0\n" in judged.file("qrels-lowest.txt")


def test_trec_eval_takes_not_poetry_as_judged_and_not_relevant(admin):
    add_poems("odes", [POEMS["grief"], POEMS["price"]])
    jury = Jury(admin)
    jury.send("queries/", "sorrow")
    jury.send("runs/", "1 Q0 odes/2/0+2 1 2 mine\n1 Q0 odes/1/0+2 2 1 mine")
    run_jobs()
    jury.judge(jury.add("anna"), strict)
    jury.judge(jury.add("ben"), strict)
    run = pytrec_eval.parse_run(admin.download(f"{jury.path}runs/{jury.project.runs.get().pk}/").decode().splitlines())
    for grading in ("lowest", "highest", "adjudicated"):
        qrels = pytrec_eval.parse_qrel(jury.file(f"qrels-{grading}.txt").splitlines())
        scores = pytrec_eval.RelevanceEvaluator(qrels, {"bpref", "map", "ndcg"}).evaluate(run)["1"]
        (row,) = admin.get(jury.path + "leaderboard/", grading=grading)["runs"]
        assert scores == pytest.approx({"bpref": 0, "map": row["means"]["AP"], "ndcg": row["means"]["nDCG"]})


def test_the_leaderboard_equals_ir_measures_on_the_exported_files(judged):
    judged.send("runs/?depth=0", "1 Q0 odes/5/0+2 1 2.5 mine\n1 Q0 odes/2/0+2 2 2.5 mine\n1 Q0 odes/1/0+2 3 9 mine\n")
    files = zipfile.ZipFile(io.BytesIO(judged.admin.download(judged.path + "export/dataset.zip")))
    assert files.read("runs/mine.txt").split()[2::6] == [b"odes/1/0+2", b"odes/5/0+2", b"odes/2/0+2"]
    for grading, least in [("lowest", 1), ("highest", 2), ("adjudicated", 1)]:
        board = judged.admin.get(judged.path + "leaderboard/", grading=grading, relevant_from=least)
        assert [run["against_baseline"] is None for run in board["runs"]] == [True, False, False]
        names = {"AP": f"AP(rel={least})", "P@10": f"P(rel={least})@10", "Rprec": f"Rprec(rel={least})"}
        for run in board["runs"]:
            qrels = list(ir_measures.read_trec_qrels(files.read(f"qrels-{grading}.txt").decode()))
            results = list(ir_measures.read_trec_run(files.read(f"runs/{run['name']}.txt").decode()))
            for name, mean in run["means"].items():
                assert mean == pytest.approx(
                    ir_measures.parse_measure(names.get(name, name)).calc_aggregate(qrels, results)
                )
        assert 0 < board["runs"][-1]["means"]["AP"] <= board["runs"][0]["means"]["AP"]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("9 Q0 odes/1/0+2 1 1 a", "no query with the id 9"),
        ("1 Q0 odes/9/0+2 1 1 a", "no document odes/9/0+2"),
        ("1 Q0 odes/1/0+2 1 1 ../a", "A run's tag"),
        ("1 Q0 odes/1/0+2 1 1 a\n1 Q0 odes/1/0+2 1 1 BM25", "already named BM25"),
        ("1 0 odes/1/0+2 1", "line 1: a run has 6 columns"),
    ],
)
def test_a_bad_run_is_refused_whole(jury, run, message):
    assert message in jury.send("runs/", run, 409 if "already" in message else 400)["detail"]
    assert jury.project.runs.count() == 2


def test_runs_name_a_reprinted_poem_alike_and_judgments_outlast_a_new_finder(judged):
    add_poems("longer", [POEMS["grief"] + "\nAnd sorrow, sorrow, sorrow"])
    mark_reprints(("odes", 1), ("longer", 1))
    judged.admin.post(judged.path + "pool/", methods=[{"ranker": "likelihood"}])
    assert "Reprints" in judged.send("runs/", "1 Q0 longer/1/0+3 1 1 mine")["notes"][0]
    run_jobs()
    assert {run.ranking["1"][0] for run in judged.project.runs.all()} == {"odes/1/0+2"}
    before = judged.report("leaderboard")
    Poem.objects.all().delete()
    assert judged.report("leaderboard") == before
    assert POEMS["grief"] in [json.loads(row)["text"] for row in judged.file("pooled-documents.jsonl").splitlines()]


def test_a_poem_that_is_cut_otherwise_is_another_document_and_a_broken_run_holds_up_no_other(judged):
    Poem.objects.get(number=3).parts.update(lines=[0])
    judged.project.runs.create(name="gone", method={"ranker": "expansion", "source": 99}, depth=10)
    judged.send("queries/", "ferry")
    drain(Queue.IMPORTS)
    assert "but not gone: The collection to expand from has gone" in judged.report("pool")["job"]["message"]
    assert judged.project.runs.get(name="bm25").ranking["3"] == ["odes/3/0+1"]
    assert judged.held_tasks(judged.anna)[0]["candidate"]["query"] == "ferry"


def test_a_later_query_joins_every_run_and_only_an_unjudged_one_can_go(judged):
    size = judged.admin.get(judged.path)["pages"]
    assert judged.send("queries/", "ID;Query\r\nw;winter\r\n;SEA\r\n") == {"added": 1, "notes": ["There already: 1."]}
    run_jobs()
    judged.send("queries/", "sorrow | Is it cheerful?", expect=409)
    sorrow, _, winter = judged.report("pool")["queries"]
    assert (winter["key"], judged.held_tasks(judged.anna)[0]["candidate"]["query"]) == ("w", "winter")
    judged.admin.send("delete", f"{judged.path}queries/{sorrow['id']}/", expect=409)
    judged.admin.send("delete", f"{judged.path}queries/{winter['id']}/")
    assert (judged.admin.get(judged.path)["pages"], judged.held_tasks(judged.anna)) == (size, [])


def test_a_removed_querys_id_is_not_given_to_another(jury):
    sea = jury.project.topics.get(key="2")
    jury.admin.send("delete", f"{jury.path}queries/{sea.pk}/")
    jury.send("queries/", "winter")
    assert jury.project.topics.get(text="winter").key == "3"
    assert "no query with the id 2" in jury.send("runs/", "2 Q0 odes/3/0+2 1 1 old", expect=400)["detail"]
    assert "a removed query had" in jury.send("queries/?dry_run=true", "2\tsoap")["notes"][0]


def test_a_runs_name_is_taken_in_any_case(jury):
    jury.send("runs/", "1 Q0 odes/3/0+2 1 1 Étude")
    jury.send("runs/", "1 Q0 odes/3/0+2 1 1 étude", expect=409)
    jury.send("runs/", "1 Q0 odes/3/0+2 1 1 Эхо\n1 Q0 odes/3/0+2 1 1 эхо", expect=409)


@pytest.mark.parametrize(
    "longest",
    [
        POEMS["sailor"]
        + "\n"
        + POEMS["lament"]
        + "\nAnd grief was all the winter gave",  # the finder ran them together
        POEMS["weeping"].replace("grave", "grove") + " us",  # a misprint of the word that was asked for
    ],
)
def test_judges_get_the_poem_that_was_found_not_another_of_its_cluster(admin, longest):
    add_poems("odes", [POEMS["weeping"], longest])
    mark_reprints(("odes", 1), ("odes", 2))
    jury = Jury(admin)
    jury.send("queries/", "cold grave")
    admin.post(jury.path + "pool/", methods=[{"ranker": "bm25"}], depth=1)
    run_jobs()
    assert jury.held_tasks(admin)[0]["candidate"]["passages"][0]["text"] == POEMS["weeping"]

    jury.send("queries/", "grave")
    jury.send("runs/", f"2 Q0 odes/2/0+{len(longest.splitlines())} 1 1 mine")
    run_jobs()
    assert jury.project.runs.get(name="bm25").ranking["2"] == ["odes/1/0+2"]


def test_batches_assign_results_even_where_they_share_a_page(jury):
    anna = jury.add("anna")
    ben = jury.add("ben")
    jury.admin.patch(jury.path, batches_only=True)
    jury.batch(anna, source="list", list_text="odes 3")
    jury.batch(ben, source="filter", filter={"query": "Sorrow", "state": "any"})
    assert sorted(task["candidate"]["query"] for task in jury.judge(anna, strict)) == ["sea", "sorrow"]
    assert [task["candidate"]["query"] for task in jury.judge(ben, strict)] == ["sorrow"] * 4
    jury.admin.post(jury.path + "labels/", expect=400, name="OTHER")
    jury.admin.patch(f"{jury.path}labels/{jury.labels['MAYBE']}/", expect=400, name="PERHAPS")


def test_an_unjudged_project_and_its_book_can_be_deleted(jury):
    jury.held_tasks(jury.admin)
    jury.admin.send("delete", f"books/{Poem.objects.first().book_id}/")
    assert jury.admin.get(jury.path)["pages"] == 0
    jury.admin.send("delete", jury.path)


def test_a_release_is_a_test_collection_split_by_query(judged):
    judged.admin.post(judged.path + "releases/", name="v1", dev_share=0, test_share=0.5)
    run_jobs()
    files = zipfile.ZipFile(
        io.BytesIO(judged.admin.download(f"{judged.path}releases/{judged.project.releases.get().pk}/download/"))
    )
    splits = [list(map(json.loads, files.open(f"gold/{split}.jsonl"))) for split in ("train", "test")]
    assert sorted(query for rows in splits for query in {row["query"] for row in rows}) == ["sea", "sorrow"]
    gold = sorted(f"{row['query_id']} 0 {row['document']} {max(0, row['grade'])}" for rows in splits for row in rows)
    assert gold == sorted(files.read("qrels-adjudicated.txt").decode().splitlines())
    assert {"runs/bm25.txt", "queries.csv", "annotations.csv"} <= {*files.namelist()}
    card = files.read("README.md").decode()
    assert "Relevant grades merged" in card
    assert "| bm25 | 10 |" in card
    assert "Random sample" not in card
    assert "random_sample" not in card


def test_not_poetry_flows_back_as_each_judges_page_label(judged):
    pages = Team(judged.admin)
    join_project(pages.project, judged.anna.user, "annotator")
    sent = judged.admin.post(judged.path + "flow-back/", label=pages.labels["ADVERTISEMENT"])
    assert (sent["pages"], sent["answers"], sent["strangers"]) == (1, 1, ["ben"])
    assert [(row["leaf"], row["annotator"], row["label"]) for row in pages.rows()] == [(6, "anna", "ADVERTISEMENT")]
    assert pages.rows()[0]["after_feedback"]
    assert judged.admin.post(judged.path + "flow-back/", label=pages.labels["PROSE"])["answers"] == 0
    judged.admin.post(judged.path + "flow-back/", expect=400, label=pages.labels["POETRY"])


def test_preferences_are_asked_of_relevant_pairs_and_score_the_runs(judged):
    pairs = Jury(judged.admin, template="preference", source_project=judged.project.pk, collections=[])
    queries = judged.report("pool")["queries"]
    assert [judged.admin.post(pairs.path + "pairs/", per_query=n)["added"] for n in (2, 9, 9)] == [2, 1, 0]
    assert judged.report("pool")["queries"] == queries  # pairs are not results
    order = ["weeping", "grief", "ferry"]
    pairs.judge(judged.anna, lambda _, left, right: "LEFT" if order.index(left) < order.index(right) else "RIGHT")
    assert sorted(pairs.file("preferences.txt").splitlines()) == [
        "1 odes/1/0+2 odes/3/0+2",
        "1 odes/2/0+2 odes/1/0+2",
        "1 odes/2/0+2 odes/3/0+2",
    ]
    met = {run["name"]: run["preferences_met"] for run in judged.report("leaderboard")["runs"]}
    assert met["bm25"] == pytest.approx(1 / 3)
    judged.admin.post(pairs.path + "releases/", name="v1", unfinished=True)
    run_jobs()
    assert pairs.project.releases.get().manifest["methods"] == {"single": 3}
