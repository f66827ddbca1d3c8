import csv
import io
import json
from itertools import combinations

import pytest
from django.core.management import CommandError, call_command

from tests.support.editions import novel
from tests.support.files import write

THREE = "Mr. B-PER O\nDarcy I-PER I-PER\nmet O O\nAnn B-PER I-PER\nLee B-PER I-PER\n\nin O O\nBath B-LOC I-LOC\n"
GOLD = "Mr.\tB-PERSON\nDarcy\tI-PERSON\nsaw\tO\n-LRB-\tO\nhalf-mad\tO\n-RRB-\tO\nEmma\tB-PERSON\n's\tO\nhonour\tO\n"
TEXT = "Mr. Darcy saw (half-mad) Emma\u2019s honor"
RUN = json.dumps(
    {"text": TEXT, "spans": [{"start": 4, "end": 9, "label": "PER"}, {"start": 25, "end": 29, "label": "PER"}]}
)


def evaluate(*arguments):
    out = io.StringIO()
    err = io.StringIO()
    call_command("evaluate", *map(str, arguments), stdout=out, stderr=err)
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue() + err.getvalue()


def counts(*arguments):
    found = evaluate(*arguments, "--json")
    return found["gold"], found["predicted"], found["correct"]


@pytest.mark.parametrize(
    "content",
    [THREE, "word,gold,pred\r\n" + THREE.replace(" ", ",").replace("\n", "\r\n"), THREE.replace(" ", "\t")],
)
def test_one_file_holds_gold_and_predicted_as_conlleval_reads_them(tmp_path, content):
    found = evaluate(write(tmp_path, {"a.txt": content}) / "a.txt", "--json")
    assert [found[key] for key in ("gold", "predicted", "correct", "precision", "recall", "f1")] == pytest.approx(
        [4, 3, 1, 1 / 3, 1 / 4, 2 / 7]
    )


def test_two_formats_with_other_tokens_and_labels(tmp_path):
    files = [write(tmp_path, {"g.tsv": GOLD, "r.jsonl": RUN}) / name for name in ("g.tsv", "r.jsonl")]
    assert "never meet" in evaluate(*files)
    assert (
        counts(*files, "--map", "PERSON=PER") == counts(*files, "--map", "person=per", "--labels", "PER") == (2, 2, 1)
    )
    assert counts(*files, "--map", "PERSON=PER", "--measure", "overlap") == (2, 2, 2)
    assert "An honorific in front" in evaluate(*files, "--map=PERSON=PER", "--explain", "--errors", tmp_path / "e.csv")
    [row] = csv.DictReader((tmp_path / "e.csv").open(encoding="utf-8-sig"))
    assert (row["kind"], row["gold_text"], row["predicted_text"]) == ("boundary", "Mr. Darcy", "Darcy")


def test_a_forgotten_column_is_pointed_out_and_no_input_is_overwritten(tmp_path):
    path = write(tmp_path, {"a.txt": THREE}) / "a.txt"
    assert "two tag columns" in evaluate(path, path, "--column", 1)
    with pytest.raises(CommandError, match="overwrite the input"):
        evaluate(tmp_path, "--errors", path)


def test_a_run_of_part_of_the_text_is_marked_in_the_grid(tmp_path):
    write(tmp_path, {"gold/a.tsv": GOLD, "gold/b.txt": THREE.replace("-LOC\n", "-LOC\n" + "on O O\n" * 20)})
    given = (tmp_path / "gold", tmp_path / "gold/a.tsv", "--column=1", "--no-lacking-is-missed")
    assert "| a.tsv | 100.00\\* |\n\n\\* The texts" in evaluate(*given, "--grid=md")
    assert "a.tsv,1.0,gold" in evaluate(*given, "--grid=csv")


def test_text_that_a_run_lacks_is_missed_but_not_text_that_another_gold_standard_lacks(tmp_path):
    rest = "".join(f"{word}\tO\n" for word in novel(1, 4).split()) + "Tom\tB-PERSON\nLee\tB-PERSON\n"
    write(tmp_path, {"whole.tsv": GOLD + rest, "half.tsv": GOLD})
    whole = tmp_path / "whole.tsv"
    half = tmp_path / "half.tsv"
    assert counts(whole, half) == counts(whole, half, "--lacking-is-missed") == (4, 2, 2)
    assert counts(whole, half, "--no-lacking-is-missed") == (2, 2, 2)
    assert [cell["recall"] for cell in evaluate("--gold", whole, "--run", half, "--json")["cells"]] == [0.5]
    assert {cell["f1"] for cell in evaluate("--gold", whole, "--gold", half, "--json")["cells"]} == {1}


def test_errors_follow_the_measure_and_few_documents_have_no_interval(tmp_path):
    files = [write(tmp_path, {"g.tsv": GOLD, "r.jsonl": RUN}) / name for name in ("g.tsv", "r.jsonl")]
    printed = evaluate(*files, "--map=PERSON=PER", "--measure=overlap", "--explain", "--errors", tmp_path / "e.csv")
    assert "honorific" not in printed
    assert list(csv.DictReader((tmp_path / "e.csv").open(encoding="utf-8-sig"))) == []
    assert "F1 has no interval: an interval needs 5 documents, and this rests on 1." in printed
    paired = evaluate("--gold", files[0], "--run", files[0], "--run", files[1])
    assert "over 1 document\n" in paired


def test_a_mapping_is_applied_once(tmp_path):
    found = evaluate(write(tmp_path, {"a.txt": THREE}) / "a.txt", "--map=PER=LOC", "--map=LOC=PER", "--json")
    assert {row["name"]: row["gold"] for row in found["labels"]} == {"LOC": 3, "PER": 1}


def test_layers_are_chosen_by_column_or_flattened(tmp_path):
    path = write(tmp_path, {"a.tsv": "her\tB-PER\tB-PER\tO\nfather\tO\tI-PER\tO\nran\tO\tO\tO\n"}) / "a.tsv"
    assert counts(path, path) == (2, 2, 2)
    assert counts(path, path, "--flatten") == (1, 1, 1)
    assert counts(path, path, "--column", 1) == (1, 2, 1)
    assert counts(path, "--column", 1, "--pred-column", 3) == (1, 0, 0)
    with pytest.raises(CommandError, match="has 3; choose among them"):
        evaluate(path)


def test_a_grid_and_its_paired_test(tmp_path):
    write(tmp_path, {"g.tsv": GOLD, "r.jsonl": RUN, "other.txt": novel(1, 9)})
    given = [f"--gold=A & B_1={tmp_path}/g.tsv", f"--run=ours={tmp_path}/r.jsonl", f"--run=same={tmp_path}/g.tsv"]
    given += [f"--run={tmp_path}/other.txt", "--map=PERSON=PER"]
    printed = evaluate(*given, "--grid", "tex")
    assert "exact f1 & A \\& B\\_1 \\\\\n\\hline\nours & 50.00 \\\\\nsame & 100.00 \\\\\nother.txt & -- \\\\" in printed
    assert "not the same text" in printed
    assert [(test["first"], test["difference"]) for test in evaluate(*given, "--json")["tests"]] == [("ours", -0.5)]


def test_mistakes_name_their_cause(tmp_path):
    people = "\n".join(json.dumps({"text": TEXT, "spans": [], "annotator": name}) for name in "ab")
    write(
        tmp_path,
        {
            "g.tsv": GOLD,
            "other.txt": novel(1, 9),
            "slip.tsv": GOLD.replace("I-PERSON", "I PERSON"),
            "two.jsonl": people,
        },
    )
    for names, complaint in {
        ("g.tsv",): "give PRED too",
        ("g.tsv", "other.txt"): "not the same text",
        ("g.tsv", "absent"): "absent: No such file",
        ("g.tsv", "slip.tsv"): r"slip\.tsv: line 2",
        ("two.jsonl", "g.tsv"): "several people",
        (): "Give GOLD and PRED",
    }.items():
        with pytest.raises(CommandError, match=complaint):
            evaluate(*(tmp_path / name for name in names))


def test_every_published_count_is_reproduced(shared_data):
    expected = list(csv.DictReader((shared_data / "novels/expected-scores.tsv").open(), delimiter="\t"))
    found = {
        (run, row["name"]): (row["gold"], row["predicted"], row["correct"], f"{100 * row['f1']:.2f}")
        for run in {row["run"] for row in expected}
        for row in evaluate(shared_data / "novels/tool-runs" / run, "--json")["documents"]
    }
    assert len(found) == 64
    assert found == {
        (row["run"], row["novel"]): (int(row["gold"]), int(row["predicted"]), int(row["correct"]), row["f1"])
        for row in expected
    }


def test_the_three_editions_of_each_novel_align(shared_data):
    novels = list(
        zip(*(sorted(folder.iterdir()) for folder in (shared_data / "novels/editions").iterdir()), strict=True)
    )
    found = [evaluate(*pair, "--json")["alignment"] for three in novels for pair in combinations(three, 2)]
    assert len(found) == 24
    assert min(each["matched"] for each in found) > 0.99
    assert all(
        each["matched_characters"] > 0.98 * max(each["gold_characters"], each["predicted_characters"]) for each in found
    )


def test_a_run_with_scores_gets_an_auc_for_each_label(tmp_path):
    result = {"type": "labels", "score": 0.8, "value": {"start": 0, "end": 9, "labels": ["PERSON"]}}
    predictions = json.dumps([{"data": {"text": TEXT}, "predictions": [{"result": [result]}]}])
    write(tmp_path, {"gold.tsv": GOLD, "scored.json": predictions, "plain.jsonl": RUN})
    gold, scored, plain = (tmp_path / name for name in ("gold.tsv", "scored.json", "plain.jsonl"))
    assert evaluate(gold, scored, "--json")["aucs"]["labels"] == [{"name": "PERSON", "tokens": 3, "auc": 5 / 6}]
    assert "Only the spans have scores" in evaluate(gold, scored)
    assert "aucs" not in evaluate(gold, plain, "--json")
    grid = evaluate("--gold", gold, "--run", f"A={scored}", "--run", f"B={plain}", "--figure", "AUC")
    assert grid.splitlines()[2:5] == ["| A: any label | 83.33 |", "| A: PERSON | 83.33 |", "| B: any label | -- |"]
    assert "needs a run with scores" in evaluate("--gold", gold, "--run", plain, "--figure", "auc")
    assert evaluate(scored, scored, "--json")["gold"] == 0  # predictions are never a gold standard
