"""Tagging a collection with a project's model, and reading the index of names."""

import csv
import io

from entities import tagging
from tests.support.tagging import label_stories, team_with_a_quick_model
from tests.support.team import add_book, run_jobs


def test_a_tagged_collection_has_an_index_that_leads_to_pages_and_exports(admin, monkeypatch):
    team = team_with_a_quick_model(admin, monkeypatch)
    label_stories(team, 15)
    run_jobs()
    monkeypatch.setattr(tagging, "_TURN_SECONDS", 0)
    add_book("first", ["It was late ."], collection="Others")
    line = "Yesterday Mr. Éluard walked to Zanzibar in the rain ."
    collection = add_book("=new", [line, "It was late .", f"{line}\n{line}"], collection="Others")
    team.admin.post(team.path + "entities/names/", collection=collection.pk)
    run_jobs()
    [name] = team.admin.get(team.path + "entities/names/", q="éLU")["names"]
    assert name == {"words": "Mr. Éluard", "label": "PER", "mentions": 3, "pages": 2, "books": 1}
    mentions = team.admin.get(team.path + "entities/mentions/", words="Zanzibar")["mentions"]
    assert [(each["index"], each["text"]["words"]) for each in mentions] == [(0, "Zanzibar"), *[(2, "Zanzibar")] * 2]
    assert len(team.report(f"entities/pages/{collection.books.get(identifier='=new').pages.get(index=0).pk}")) == 2

    team.admin.patch(f"{team.path}labels/{team.labels['LOC']}/", name="TOWN")
    team.admin.post(f"{team.path}labels/{team.labels['LOC']}/merge/", into=team.labels["MISC"])
    team.admin.patch(f"{team.path}labels/{team.labels['MISC']}/", name="TOWN")
    exported = team.admin.download(team.path + "entities/export/mentions.csv?label=TOWN").decode("utf-8-sig")
    assert {(row["book"], row["text"]) for row in csv.DictReader(io.StringIO(exported))} == {("'=new", "Zanzibar")}
    assert len(team.rows()) == 15, "what a model finds is no label"
    assert team.add("rae", "researcher").get(team.path + "entities/names/")["total"] == 0, "not rae's collection"

    team.admin.post(team.path + "entities/names/", collection=collection.pk)
    run_jobs()
    assert "already tagged" in team.report("entities/names")["jobs"][0]["message"]
