import json
import re

import pytest

from evaluation.models import NetworkComparison
from jobs.models import Job
from tests.support.editions import novel
from tests.support.evaluating import Evaluating
from tests.support.team import run_jobs

TEXT = (
    "Emma walked with Harriet. Emma wrote to Harriet and Knightley. Knightley rode to Highbury. "
    "Isabella came with Emma. She saw Perry with Harriet. Hartfield was quiet, and Woodhouse slept."
)
PEOPLE = ("Emma", "Harriet", "Knightley", "Isabella", "Perry", "Woodhouse")


def source(links, text=TEXT, label="PER"):
    """`links` has each name that is marked, with its link or nothing."""
    spans = [
        {"start": found.start(), "end": found.end(), "label": "LOC" if found[0] == "Highbury" else label}
        | ({"link": links[found[0]]} if links[found[0]] else {})
        for found in re.finditer("|".join(links), text)
    ]
    return {"emma.jsonl": json.dumps({"text": text, "spans": spans})}


GOLD = source({name: name.lower() for name in PEOPLE} | {"Woodhouse": "emma", "Highbury": "highbury"})


def networks(work, gold, **query):
    work.member.post(f"{work.path}networks/{gold}/")
    run_jobs()
    return work.get(f"networks/{gold}/", **query)["report"]


def column(report, number):
    cells = {row["name"]: row["cells"][number] for row in report["document"]["characters"]}
    return {
        name: (cell["rank"], *((change["kind"], *change["names"]) for change in cell["changes"]))
        for name, cell in cells.items()
    }


@pytest.fixture
def work(admin):
    return Evaluating(admin)


def test_characters_are_gained_lost_merged_and_split(work):
    gold = work.add("gold", "Gold", GOLD)
    links = dict.fromkeys(("Emma", "Knightley", "Woodhouse", "Hartfield", "She"), "") | {
        "Harriet": "h",
        "Isabella": "h",
    }
    run = work.add("run", "Tagger", source(links, "Volume the first\n\n" + TEXT, "PERSON"))
    run_jobs()
    report = networks(work, gold)
    assert [(each["labels"], each["spans"], each["left_out"]) for each in report["sources"]] == [
        (["PER"], 11, 0),
        (["PERSON"], 12, 1),
    ]
    assert column(report, 0) == {
        "Emma": (1,),
        "Harriet": (2,),
        "Knightley": (3,),
        "Isabella": (4,),
        "Perry": (4,),
        "Hartfield": (None,),
        "Woodhouse": (None,),
    }
    assert column(report, 1) == {
        "Emma": (2, ("split", "Emma", "Woodhouse")),
        "Harriet": (1, ("merged", "Isabella")),
        "Knightley": (3,),
        "Isabella": (None, ("merged", "Harriet")),
        "Perry": (None, ("lost",)),
        "Hartfield": (4, ("gained",)),
        "Woodhouse": (4, ("split-off", "Emma")),
    }
    heaviest = report["document"]["ties"][0]
    assert (heaviest["first"], heaviest["second"]) == ("Emma", "Harriet")
    assert [cell["weight"] for cell in heaviest["cells"]] == [2, 3]
    (overlap,) = report["overlaps"]
    expected = {"source": run, "main_characters": 5, "main_characters_kept": 3, "main_ties": 5, "main_ties_kept": 3}
    expected |= {"weight_in_both": 4, "weight_in_either": 8, "gained": 1, "lost": 1, "merged": 1, "split": 1}
    assert expected.items() <= overlap.items()


def test_equal_ties_share_a_rank_so_none_is_lost_by_their_order(work):
    names = ["Adam", "Beth", "Carl", "Dora", "Eric", "Fern", "Gwen"]
    text = f"They were {' and '.join(names)}."
    gold = work.add("gold", "Gold", source(dict.fromkeys(names[2:], ""), text))
    work.add("run", "Tagger", source(dict.fromkeys(names, ""), text))
    run_jobs()
    report = networks(work, gold)
    assert {row["cells"][1]["rank"] for row in report["document"]["ties"]} == {1}
    assert report["overlaps"][0]["main_ties_kept"] == 10


def test_a_character_has_its_entitys_name_and_namesakes_are_numbered(work):
    row = json.loads(source({"Emma": "e", "Harriet": "h", "Perry": "p"})["emma.jsonl"])
    row["linked_entities"] = {"e": {"name": "Miss Woodhouse"}, "p": {"name": "Harriet"}}
    gold = work.add("gold", "Gold", {"emma.jsonl": json.dumps(row)})
    run_jobs()
    assert set(column(networks(work, gold), 0)) == {"Miss Woodhouse", "Harriet", "Harriet (2)"}


def test_a_character_in_text_that_a_source_lacks_is_not_lost(work):
    gold = work.add("gold", "Gold", GOLD)
    work.add("gold", "Opening", source(dict.fromkeys(PEOPLE, ""), TEXT[: TEXT.index("Isabella")]))
    work.add("run", "Stranger", {"x.txt": novel(1, 9)})
    run_jobs()
    report = networks(work, gold)
    assert column(report, 1)["Perry"] == (None, ("outside",))
    (overlap,) = report["overlaps"]
    assert (overlap["lost"], overlap["weight_in_both"]) == (0, overlap["weight_in_either"])
    assert overlap["shared_length"] < overlap["text_length"] * 0.6
    assert "not the same text" in report["sources"][2]["refusal"]


def test_a_books_pages_are_one_network_with_windows_of_their_own(work):
    pages = [json.loads(source(dict.fromkeys(PEOPLE, ""), text)["emma.jsonl"]) for text in TEXT.split("Isabella")]
    files = {"pages.jsonl": "\n".join(json.dumps(page | {"book": "Emma"}) for page in pages)}
    gold = work.add("gold", "Gold", files)
    run_jobs()
    report = networks(work, gold, window="page")
    assert (report["documents"], report["windows"]) == (["Emma"], ["sentence", "page"])
    assert report["document"]["ties"][0] == {"first": "Emma", "second": "Harriet", "cells": [{"rank": 1, "weight": 2}]}
    assert networks(work, gold, window="chapter", document="gone")["window"] == "sentence"


def test_networks_are_made_once_and_again_when_sources_or_rules_change(work, admin):
    gold = work.add("gold", "Gold", GOLD)
    run_jobs()
    here = f"networks/{gold}/"
    assert work.get(here) == {"job": None, "report": None}
    admin.post(work.path + here)
    assert work.get(here)["job"]["state"] == "queued"
    assert networks(work, gold) == networks(work, gold)
    assert Job.objects.filter(kind="draw_networks").count() == 1

    run = work.add("run", "Tagger", GOLD)
    run_jobs()
    assert work.get(here)["report"] is None
    assert networks(work, gold)["overlaps"][0]["main_ties_kept"] == 5
    admin.post(f"{work.path}networks/{run}/", 404)

    admin.patch(work.path, labels=["LOC"])
    assert work.get(here)["report"] is None
    assert column(networks(work, gold), 1) == {"Highbury": (1,)}
    admin.send("delete", f"{work.path}sources/{run}/")
    assert not NetworkComparison.objects.exists()


def test_a_cell_scores_the_details_of_stored_sources(work):
    gold = work.add("gold", "Gold", GOLD)
    linked = work.add("run", "Linked", source({name: name.lower() for name in PEOPLE}))
    bare = work.add("run", "Bare", source(dict.fromkeys(PEOPLE, "")))
    run_jobs()
    assert work.get(f"cells/{gold}/{linked}/")["details"]["links"]["observed"]["value"] == pytest.approx(10 / 11)
    assert work.get(f"cells/{gold}/{bare}/")["details"] is None
