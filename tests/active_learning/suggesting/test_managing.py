"""Adding suggesters to a span project, and what annotators are then shown."""

import pytest

from active_learning.models import Suggester, SuggesterPrediction
from active_learning.suggesting.runs import runs_of
from annotations.models import Annotation, Gold, SuggestionTally
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from suggesters.base import PredictedPage
from suggesters.word_lists import WordList
from tests.support.suggesting import add, path_of, served, state_of, uploaded, words
from tests.support.team import SpanTeam, run_jobs

HELEN = (8, 13, "PER")


def mapping(team, suggester):
    return {each["name"]: each["label"] for each in state_of(team, suggester)["labels"]}


def test_each_suggester_fills_the_gaps_that_more_trusted_ones_leave(team, backend):
    names = add(team, "word_list", name="Names", text="Helen of Troy\tper\n/P[a-z]+s/\tPER")
    server = add(team, "ml_backend", settings={"server": "lab"})
    [task] = team.held_tasks(team.admin)
    assert words(team, task) == [("Helen of Troy", "PER", "Names"), ("Paris", "PER", "Names")]
    team.admin.send("put", team.path + "suggesters/order/", suggesters=[server["id"], names["id"]])
    assert words(team, task) == [("Helen", "PER", "lab"), ("Troy", "LOC", "lab"), ("Paris", "PER", "Names")]
    team.admin.patch(path_of(team, names), enabled=False)
    team.admin.patch(path_of(team, server), name="Ours")
    assert words(team, task) == [("Helen", "PER", "Ours"), ("Troy", "LOC", "Ours")]
    team.admin.send("put", team.path + "suggesters/order/", 409, suggesters=[server["id"]])


def test_tallies_name_the_suggester_through_a_correction_and_its_removal(team):
    people = add(team, "word_list", name="People", text="Helen\tPER")
    places = add(team, "word_list", name="Places", text="Troy\tLOC")
    [task] = team.held_tasks(team.admin)
    shown = served(team, task)["spans"]
    page = Page.objects.get(pk=task["page"]["id"])
    correct_lines(page, 0, {0: "A " + page.text}, team.admin.user)
    claimed = [each | {"start": each["start"] + 2, "end": each["end"] + 2, "suggester": None} for each in shown]
    team.mark(team.admin, task, (10, 15, "PER"), text_version=1, suggested=claimed)
    assert [(each["shown"], each["kept"]) for each in team.report("suggesters")["suggesters"]] == [(1, 1), (1, 0)]

    team.admin.send("delete", path_of(team, people))
    team.admin.get(path_of(team, people), 404)
    assert set(SuggesterPrediction.objects.values_list("suggester", flat=True)) == {places["id"]}
    assert set(SuggestionTally.objects.values_list("suggester", flat=True)) == {people["id"], places["id"]}


def test_a_mapping_outlasts_renames_and_merges(team):
    suggester = add(team, "word_list", text="Helen\tperson\nTroy\tloc\nParis\tHERO\nmet\tDEED")
    labels = team.labels
    assert mapping(team, suggester) == {"person": labels["PER"], "loc": labels["LOC"], "HERO": None, "DEED": None}
    hero = team.admin.post(team.path + "labels/", name="hero")["id"]
    team.admin.patch(f"{team.path}labels/{hero}/", name="CHAMPION")
    team.admin.post(f"{team.path}labels/{labels['LOC']}/merge/", into=labels["ORG"])
    team.admin.patch(path_of(team, suggester), labels=[{"name": "person", "label": None}])
    team.admin.post(team.path + "labels/", name="unrelated")
    assert mapping(team, suggester) == {"person": None, "loc": labels["ORG"], "HERO": hero, "DEED": None}
    [task] = team.held_tasks(team.admin)
    assert [each[:2] for each in words(team, task)] == [("Troy", "ORG"), ("Paris", "CHAMPION")]

    foreign = SpanTeam(team.admin).labels["PER"]
    team.admin.patch(path_of(team, suggester), 400, labels=[{"name": "DEED", "label": foreign}])
    team.admin.patch(path_of(team, suggester), 400, labels=[{"name": "NONE", "label": hero}])


def test_a_span_that_is_mapped_to_a_region_takes_its_whole_line(team):
    add(team, "word_list", text="Troy\tPOETRY\nHelen\tPER")
    [task] = team.held_tasks(team.admin)
    assert [each[:2] for each in words(team, task)] == [(task["page"]["text"], "POETRY"), ("Helen", "PER")]


def test_another_list_or_another_text_is_read_afresh(team):
    suggester = add(team, "word_list", upload=uploaded(team, {"l.csv": "name;label;born\r\nHelen;PER;Sparta\r\n"}))
    assert (suggester["entries"], suggester["notes"]) == (1, ["Cells of other columns left out: 1 (born)"])
    assert team.admin.get(path_of(team, suggester) + "words/")["text"].startswith("name;label;born\n")
    [task] = team.held_tasks(team.admin)
    assert [each[0] for each in words(team, task)] == ["Helen"]
    team.admin.patch(path_of(team, suggester), text="TROY", settings={"label": "LOC"})
    assert words(team, task) == []
    team.admin.patch(path_of(team, suggester), settings={"match_case": False})
    assert [each[0] for each in words(team, task)] == ["Troy"]
    correct_lines(Page.objects.get(pk=task["page"]["id"]), 0, {0: "Troy and troy"}, team.admin.user)
    assert [each[0] for each in words(team, task)] == ["Troy", "troy"]


@pytest.mark.parametrize(
    ("source", "fields", "cause"),
    [
        ("word_list", {}, "Type the word list"),
        ("word_list", {"text": "Helen"}, "has no label"),
        ("word_list", {"text": "Helen\tPER\n/(/\tPER"}, "line 2"),
        ("word_list", {"text": "Helen\tPER", "settings": {"tolerence": True}}, "Unknown setting"),
        ("file", {}, "Upload the file"),
        ("hugging_face", {"settings": {"model": "somebody/else"}}, "offers only"),
        ("spacy", {"settings": {"model": "os"}}, "names none"),
        ("ml_backend", {"settings": {"server": "lab"}}, "names no such server"),
        ("classifier", {}, "cannot use"),
    ],
)
def test_a_refusal_names_its_cause_and_adds_nothing(team, source, fields, cause):
    assert cause in add(team, source, 400, **fields)["detail"]
    assert not Suggester.with_removed.exists()


def test_a_project_reaches_only_its_own_suggesters_and_uploads(team):
    other = SpanTeam(team.admin)
    suggester = add(team, "word_list", name="Names", text="Helen\tPER")
    add(team, "word_list", 409, name="names", text="Troy\tLOC")
    team.admin.get(path_of(other, suggester), 404)
    add(other, "word_list", 400, upload=uploaded(team, {"l.txt": "Helen\tPER"}))


def test_what_a_machine_suggests_is_nobodys_answer(admin):
    team = SpanTeam(admin, ["Leaf 1: Helen of Troy"], overlap_share=1)
    add(team, "word_list", text="Helen\tPER\nTroy\tLOC")
    ann = team.add("ann")
    [task] = team.held_tasks(ann)
    assert words(team, task, ann) == [], "two people label this page"
    admin.patch(team.path + "suggesters/plan/", suggest_on_overlap=True)
    assert admin.get(team.path + "entities/plan/")["suggest_on_overlap"]
    before = team.report("agreement")
    assert len(words(team, task, ann)) == 2
    assert (Annotation.objects.count(), Gold.objects.count(), team.rows()) == (0, 0, [])
    assert team.report("agreement") == before
    assert admin.download(team.path + "export/machine-answers.jsonl") == b""

    team.mark(ann, task, HELEN)
    team.mark(admin, team.held_tasks(admin)[0], HELEN)
    assert team.marked() == {"ann": [("Helen", "PER")], "admin": [("Helen", "PER")]}
    assert team.report("agreement")["helped"] == 1
    assert team.case(task)["disputes"] == []


def test_every_source_is_a_run_and_reads_on_request_while_switched_off(team):
    suggester = add(team, "word_list", name="Places", text="Troy\tLOC", enabled=False)
    [task] = team.held_tasks(team.admin)
    assert words(team, task) == []
    team.mark(team.admin, task, HELEN)
    team.admin.post(path_of(team, suggester) + "reading/", scope="answered")
    run_jobs()
    names, places = runs_of(team.project)
    assert list(places.pages_read()) == [task["page"]["id"]]
    other = Page.objects.exclude(pk=task["page"]["id"]).first()
    assert places.predictions([other]) == {}
    places.request([other.pk])
    assert places.is_reading()
    run_jobs()
    assert [span[:3] for span in places.predictions([other])[other.pk].spans] == [(17, 21, team.labels["LOC"])]
    assert [span[:3] for span in names.predictions([other])[other.pk].spans] == [(8, 13, team.labels["PER"])]


def test_a_project_with_suggesters_can_be_deleted(team):
    suggester = add(team, "word_list", text="Troy\tLOC")
    served(team, team.held_tasks(team.admin)[0])
    team.admin.send("delete", path_of(team, add(team, "word_list", text="Helen\tPER")))
    team.admin.post(path_of(team, suggester) + "reading/", scope="coming")
    team.admin.send("delete", team.path)
    run_jobs()
    assert not Suggester.with_removed.exists()


def test_a_project_that_is_deleted_while_a_source_reads_leaves_no_failure(team, monkeypatch, caplog):
    def delete_the_project(_, documents):
        team.admin.send("delete", team.path)
        return [PredictedPage() for _ in documents]

    team.held_tasks(team.admin)
    add(team, "word_list", text="Helen\tPER")
    monkeypatch.setattr(WordList, "predict", delete_the_project)
    run_jobs()
    assert not Suggester.with_removed.exists()
    assert "failed" not in caplog.text
