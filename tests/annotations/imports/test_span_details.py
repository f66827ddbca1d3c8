import json

import pytest

from annotations.imports.planning import answer_id
from annotations.models import Annotation, Membership
from formats.annotated.documents import Document, Span
from jobs.models import Job
from tests.support.details import HELEN_URI, TEXT, DetailTeam
from tests.support.team import SpanTeam, import_answers
from tests.support.undoing import operations, outline, undo


def row(text=TEXT, link="helen", relation="child of", annotator="ann", **attributes):
    spans = [
        {"start": 0, "end": 5, "label": "PER", "link": link, "attributes": attributes},
        {"start": 17, "end": 21, "label": "PER", "link": "leda"},
    ]
    relations = [{"from": 0, "to": 1, "label": relation}]
    return {"text": text, "annotator": annotator, "spans": spans, "relations": relations}


def report_of(team, files, **options):
    return Job.objects.get(pk=import_answers(team, files, **options)["job"]["id"]).result


def imported(team, *rows, **options):
    return report_of(team, {"a.jsonl": "\n".join(map(json.dumps, rows))}, **options)


def said(rows):
    """The details of each row."""
    return [
        ([(span.get("link"), span.get("attributes")) for span in each["spans"]], each.get("relations")) for each in rows
    ]


def scheme(team):
    info = team.admin.get(team.path)
    return {
        "links": info["links_spans"],
        "attributes": {each["name"]: each["choices"] or each["type"] for each in info["attributes"]},
        "relations": [each["name"] for each in info["relation_labels"]],
        "entities": dict(team.project.entities.standing().values_list("link", "name")),
    }


@pytest.fixture
def team(admin):
    return SpanTeam(admin, ["Another page"])


def test_an_import_makes_what_its_details_need_and_can_be_undone(team):
    rows = [row(f"{TEXT} {n}", god=n < 3, role="ab"[n % 2], page=n, gloss="x" * 3000) for n in range(8)]
    before = scheme(team), outline(team)
    notes = " ".join(imported(team, *rows, dry_run=True)["notes"])
    for expected in ("god (a flag), page (a text), role (a choice)", ": child of", "2 (Helen, Leda)", "8 (gloss)"):
        assert expected in notes
    assert (scheme(team), outline(team)) == before

    imported(team, *rows)
    made = scheme(team)
    assert made == {
        "links": True,
        "attributes": {"god": "flag", "page": "text", "role": ["a", "b"]},
        "relations": ["child of"],
        "entities": {"helen": "Helen", "leda": "Leda"},
    }
    assert said(team.rows())[2:4] == said([row(god=True, page="2", role="a"), row(page="3", role="b")])
    assert imported(team, *rows)["unchanged"] == 8
    undo(team)
    assert (scheme(team), outline(team)) == before
    assert imported(team, *rows)["added"] == 8
    assert scheme(team) == made


def test_values_are_fitted_to_the_attributes_that_the_project_has(admin):
    team = DetailTeam(admin)
    admin.patch(team.role, name="part", renamed_choices={"speaker": "talker"})
    before = scheme(team)
    report = imported(
        team,
        row(link=HELEN_URI, relation="Child_of", role="speaker", INVOKED="yes"),
        row(annotator="bo", part="chorus", invoked="perhaps"),
    )
    assert said(team.rows()) == said([row(part="talker", invoked=True), row(part="chorus")])
    assert "New choices of part: chorus" in report["notes"]
    assert "neither true nor false, of flags left out: 1 (invoked)" in report["warnings"][0]
    undo(team)
    assert scheme(team) == before
    (failure,) = imported(team, row(part="x" * 101))["failed"]
    assert "make part a text" in str(failure)


def test_an_entity_is_named_after_a_name_rather_than_a_pronoun(team):
    text = "She she she Lizzy Miss Bennet"
    extents = [(0, 3), (4, 7), (8, 11), (12, 17), (18, 29)]
    imported(team, {"text": text, "spans": [{"start": a, "end": b, "label": "PER", "link": 7} for a, b in extents]})
    assert scheme(team)["entities"] == {"7": "Miss Bennet"}


def test_a_number_that_links_spans_of_several_texts_is_pointed_out(team):
    report = imported(team, row(link="1"), row(TEXT + " Again", link="1"), dry_run=True)
    assert "same entity in all its texts: 1 (1)" in report["warnings"][0]


def test_a_file_that_differs_only_in_details_is_another_answer(team):
    imported(team, row())
    before = scheme(team)
    others = [row(link="leda"), row(link=""), row(relation="foe of"), row(god=True)]
    failures = report_of(team, {f"{number}.jsonl": json.dumps(other) for number, other in enumerate(others)})["failed"]
    assert ["with other links, attributes or relations" in each["cause"] for each in failures] == [True] * 4
    assert scheme(team) == before


def test_the_id_of_an_answer_without_details_is_as_it_always_was(team):
    made = answer_id(team.project, Membership(pk=1), 2, Document("Helen", [Span(0, 5, "PER")]))
    assert str(made) == "0c975b67-e9fb-5615-98f1-953f1a641446"


def test_our_exports_import_again_as_the_same_answers(admin):
    team = DetailTeam(admin)
    team.define("attributes", name="as printed", type="text")
    team.save(admin, role="speaker", invoked=True, **{"as printed": "true"})
    names = ["brat.zip", "conll.zip", "conll-2012.zip", "doccano.zip", "webanno.zip", "label-studio.json"]
    files = {name: admin.download(f"{team.path}export/{name}") for name in [*names, "spans.jsonl", "spans.parquet"]}
    for name, content in files.items():
        report = report_of(team, {name: content})
        assert (report["failed"], report["unchanged"], report["added"]) == ([], 1, 0), name

    # The fullest file counts, though it is not read first.
    new = SpanTeam(admin)
    report = report_of(new, {name: files[name] for name in ("conll-2012.zip", "spans.jsonl", "spans.parquet")})
    assert (report["failed"], report["unchanged"], report["added"]) == ([], 2, 1)
    assert said(new.rows()) == said(team.rows())
    assert new.rows()[0]["linked_entities"] == team.rows()[0]["linked_entities"]
    assert scheme(new)["entities"] == scheme(team)["entities"]
    assert scheme(new)["attributes"] == {"as printed": "text", "invoked": "flag", "role": ["speaker"]}


def test_the_stated_type_of_an_attribute_is_taken_if_its_values_fit(team):
    types = {"attribute_types": {"many": "choice", "long": "choice", "odd": ["flag"]}}
    imported(team, *(row(f"{TEXT} {n}", many=str(n), long="x" * 101, odd="a") | types for n in range(6)))
    assert scheme(team)["attributes"] == {"many": list("012345"), "long": "text", "odd": ["a"]}


def test_relations_follow_their_spans_onto_pages_and_those_cut_are_counted(team):
    text = f"{TEXT}\n" * 500
    starts = range(0, len(text), len(TEXT) + 1)
    spans = [{"start": at + a, "end": at + b, "label": "PER"} for at in starts for a, b in ((0, 5), (17, 21))]
    relations = [{"from": a, "to": b, "label": "child of"} for a, b in ((998, 999), (0, 999))]
    report = imported(team, {"text": text, "spans": spans, "relations": relations})
    assert "cut into pages between their ends: 1" in report["warnings"][0]
    *_, last = team.rows()
    assert last["relations"] == [{"from": len(last["spans"]) - 2, "to": len(last["spans"]) - 1, "label": "child of"}]


def test_withdrawn_answers_come_back_with_their_details_as_they_are_now_called(team, admin):
    imported(team, row(role="speaker"))
    ann = next(each for each in team.report("members") if each["name"] == "ann")
    admin.send("delete", f"{team.path}members/{ann['id']}/answers/")
    admin.patch(f"{team.path}attributes/{team.project.attributes.get().pk}/", name="part")
    admin.post(f"{team.path}labels/{team.labels['PER']}/merge/", into=team.labels["MISC"])
    undo(team, 1)
    assert said(team.rows()) == said([row(part="speaker")])


def machine_rows(team):
    return list(map(json.loads, team.admin.download(team.path + "export/machine-answers.jsonl").splitlines()))


def test_a_machines_details_are_kept_apart(team):
    before = scheme(team)
    grouped = row(score=0.9) | {"made_by": "machine"}
    assert imported(team, grouped)["machine_answers"] == 1
    assert (scheme(team), Annotation.objects.count()) == (before, 0)
    assert said(machine_rows(team)) == said([grouped])
    assert imported(team, *machine_rows(team))["unchanged"] == 1
    assert imported(team, row(link="leda", score=0.9) | {"made_by": "machine"})["failed"]


def test_answers_marked_as_a_machines_keep_their_details_both_ways(team, admin):
    imported(team, row(role="speaker"))
    admin.post(f"{team.path}operations/{operations(team)[0]['id']}/made-by-machine/")
    assert (team.rows(), said(machine_rows(team))) == ([], said([row(role="speaker")]))
    undo(team)
    assert (said(team.rows()), machine_rows(team)) == (said([row(role="speaker")]), [])


def test_a_file_with_too_many_attributes_is_refused_alone(team):
    def with_attributes(name, count):
        return json.dumps(row(annotator=name, **{f"{name}{number}": True for number in range(count)}))

    files = {f"{name}.jsonl": with_attributes(name, count) for name, count in (("a", 40), ("b", 11), ("c", 10))}
    (failure,) = report_of(team, files)["failed"]
    assert (failure["file"], "at most 50" in failure["cause"]) == ("b.jsonl", True)
    assert len(scheme(team)["attributes"]) == 50
