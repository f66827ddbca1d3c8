import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.files import write
from tests.support.novels import TABLE, TYPOS

FIRST = "Old\tB-PER\nKeats\tI-PER\nsaw\tO\nRome\tB-LOC\n"
SECOND = "Old\tO\nKeats\tB-PER\nsaw\tO\nRome\tB-LOC\n"


def agreement(*arguments):
    out = io.StringIO()
    call_command("agreement", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


def test_two_files_in_different_formats_are_compared(tmp_path):
    spans = [{"start": 4, "end": 9, "label": "PER"}, {"start": 14, "end": 18, "label": "LOC"}]
    write(tmp_path, {"a.conll": FIRST, "b.jsonl": json.dumps({"text": "Old Keats saw Rome", "spans": spans})})
    found = agreement(tmp_path / "a.conll", tmp_path / "b.jsonl", "--json")
    assert (found["token_kappa"], found["span_f1"]) == pytest.approx((1 / 3, 0.5))
    assert found["overall"]["overlap_f1"]["value"] == 1
    assert agreement(tmp_path / "a.conll", tmp_path / "b.jsonl", "--labels", "loc", "--json")["token_kappa"] == 1


def test_a_machines_answers_are_pointed_out(tmp_path):
    row = {"text": "Old Keats saw Rome", "spans": [{"start": 4, "end": 9, "label": "PER"}], "made_by": "machine"}
    write(tmp_path, {"a.conll": FIRST, "b.jsonl": json.dumps(row)})
    notes = io.StringIO()
    call_command("agreement", tmp_path / "a.conll", tmp_path / "b.jsonl", stdout=io.StringIO(), stderr=notes)
    assert "not agreement among people: 1" in notes.getvalue()


def test_three_people_are_also_shown_by_pair(tmp_path):
    write(tmp_path, {"a.conll": FIRST, "b.conll": SECOND, "c.conll": SECOND})
    shown = agreement(*sorted(tmp_path.iterdir()))
    assert "Token kappa           0.556, weak" in shown
    assert f"b.conll and {tmp_path}/c.conll: kappa 1.000, almost perfect" in shown


def test_undefined_is_null_with_its_reason(tmp_path):
    write(tmp_path, {"a.conll": FIRST})
    found = agreement(tmp_path / "a.conll", tmp_path / "a.conll", "--labels", "ORG", "--json")
    assert (found["token_kappa"], found["overall"]["cohen"]["undefined"]) == (None, "nobody marked a span")


@pytest.mark.parametrize(
    ("other", "cause"), [("Wholly\tO\nother\tB-PER\nwords\tO\n", "same text"), ("", "b.conll"), (None, "one person")]
)
def test_files_that_cannot_be_compared_are_refused(tmp_path, other, cause):
    write(tmp_path, {"a.conll": FIRST} | ({} if other is None else {"b.conll": other}))
    with pytest.raises(CommandError, match=cause):
        agreement(*sorted(tmp_path.iterdir()))


@pytest.mark.parametrize("novel", TABLE)
def test_the_novels_give_the_thesiss_table(shared_data, novel):
    files = [shared_data / f"novels/annotators/{novel}_{person}.tsv" for person in (1, 2)]
    typos = [f"--map={old}={new}" for old, new in TYPOS.items()]
    questions = (["--labels", "PERSON"], ["--labels", "PERSON,PERX", "--merge"])
    found = [agreement(*files, *typos, *question, "--json")["token_kappa"] for question in questions]
    assert tuple(round(kappa, 2) for kappa in found) == TABLE[novel]


def test_labels_match_in_any_case(tmp_path):
    rows = {"a.csv": "book,leaf,label\nx,1,POETRY\nx,2,PROSE\n", "b.csv": "book;leaf;label\nx;1;poetry\nx;2;Prose \n"}
    write(tmp_path, rows)
    assert agreement(*sorted(tmp_path.iterdir()), "--json")["kappa"] == 1


def test_works_are_shown_one_by_one_and_pairs_that_share_nothing_are_not(tmp_path):
    other = "Ann\tB-PER\nran\tO\n"
    write(tmp_path, {"ode_1.conll": FIRST, "ode_2.conll": SECOND, "tale_1.conll": other, "tale_2.conll": other})
    assert len(agreement(*sorted(tmp_path.iterdir()), "--json")["pairs"]) == 2
    books = agreement(tmp_path, "--json")["books"]
    assert {book["name"]: book["scores"]["span_f1"]["value"] for book in books} == {"ode": 0.5, "tale": 1}
