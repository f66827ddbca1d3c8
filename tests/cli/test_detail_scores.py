"""`agreement` and `evaluate` on files whose spans have links, attributes and relations."""

import json

import pytest

from tests.cli.test_agreement import agreement
from tests.cli.test_evaluate import evaluate
from tests.support.files import write

TEXT = "Ann met Tom, and Annie waved at him."
NAMES = ("Ann", "Tom", "Annie")


def row(links=("", "", ""), label="PER", text=TEXT, related=False, **attributes):
    spans = [
        {"start": text.index(name), "end": text.index(name) + len(name), "label": label}
        | ({"link": link} if link else {})
        for name, link in zip(NAMES, links, strict=True)
    ]
    spans[0] |= {"attributes": attributes} if attributes else {}
    relations = {"relations": [{"from": 0, "to": 1, "label": "meets"}]} if related else {}
    return json.dumps({"text": text, "spans": spans} | relations)


@pytest.fixture
def files(tmp_path):
    contents = {
        "a": row(("ann", "tom", "ann"), related=True, role="speaker"),
        "b": row(("ann", "tom", "annie"), label="per", text=TEXT.replace(" met", "  met"), related=True, role="hearer"),
        "chains": row(("0", "1", "0")),
        "bare": row(),
    }
    write(tmp_path, {f"{name}.jsonl": content for name, content in contents.items()})
    return {name: tmp_path / f"{name}.jsonl" for name in contents}


@pytest.mark.parametrize("options", [(), ("--merge",)])
def test_agreement_scores_details_apart_from_spans(files, options):
    found = agreement(files["a"], files["b"], *options, "--json")
    assert (found["token_kappa"], found["span_f1"]) == (1, 1)
    details = found["details"]
    assert details["links"]["observed"]["value"] == pytest.approx(2 / 3)
    assert [(each["name"], each["spans"]) for each in details["attributes"]] == [("role", 3)]
    assert (details["relations"][0]["relations"], details["relations"][0]["f1"]["value"]) == (2, 1)
    assert details["groups"]["b_cubed"]["f1"]["value"] == pytest.approx(0.8)
    assert "Groups by B³ (3 spans): F1 0.800" in agreement(files["a"], files["b"], *options)


def test_files_with_no_details_show_nothing_of_them(files):
    assert "details" not in agreement(files["bare"], files["bare"], "--json")
    assert "details" not in evaluate(files["a"], files["bare"], "--json")
    assert evaluate(files["a"], files["bare"]) == evaluate(files["bare"], files["bare"])


def test_evaluate_prints_the_scores_of_details(files):
    lines = [line.split() for line in evaluate(files["a"], files["b"]).splitlines()]
    assert ["Link", "3", "66.67", "0.500"] in lines
    assert ["Relations", "2", "100.00", "100.00", "100.00"] in lines
    assert ["B³", "3", "100.00", "66.67", "80.00"] in lines


def test_evaluate_scores_only_groups_if_the_ids_are_not_shared(files):
    details = evaluate(files["a"], files["chains"], "--json")["details"]
    assert (details["links"], details["attributes"], details["relations"]) == (None, [], [])
    assert details["groups"]["conll_f1"]["value"] == 1
    assert "only the groups" in evaluate(files["a"], files["chains"])


def test_two_files_of_chains_are_compared_by_their_groups_alone(tmp_path):
    def chains(*numbers):
        rows = [
            f"story\t0\t{at}\t{name}\t({number})\n"
            for at, (name, number) in enumerate(zip(NAMES, numbers, strict=True))
        ]
        return f"#begin document (story); part 0\n{''.join(rows)}\n#end document\n"

    write(tmp_path, {"gold.conll": chains(0, 1, 0), "run.conll": chains(5, 6, 7)})
    details = evaluate(tmp_path / "gold.conll", tmp_path / "run.conll", "--json")["details"]
    assert details["links"] is None
    assert details["groups"]["b_cubed"]["f1"]["value"] == pytest.approx(0.8)
