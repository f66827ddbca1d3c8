"""Importing and exporting an authority list."""

import pytest

from annotations.authorities.descriptions import Description
from entities.authorities.table import read_entities
from formats.errors import FormatError
from tests.support.undoing import operations, undo

LIST = """name,aliases,type,note,wikidata
Helen,Helena; Nell,PER,Of Troy,Q164061
Helen,,PER,Poe's,n/a
Helen,,PER,Goethe's,n/a
Troy,Ilium,LOC,,
"""


def send(team, content, expect=200, query=""):
    response = team.admin.client.post(f"/api/{team.authority}import/{query}", content, content_type="text/csv")
    assert response.status_code == expect, response.content
    return response.json()


def counts(report):
    return report["added"], report["updated"], report["unchanged"]


def listed(team):
    return team.admin.get(team.authority)["entities"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our names\n\nPreferred name;Other names\nHelen;Nell|Helena\n", Description("Helen", ["Nell", "Helena"])),
        ("Name\nHelen\n", Description("Helen")),
        ('name\talias\nHelen\t"Nell\nHelena"\n', Description("Helen", ["Nell", "Helena"])),
        ("id,label\nQ1,Helen\n", Description("Helen", outside_ids=["Q1"])),
        ('name,uri\nHelen,"Q1, http://x.org/a,b"\n', Description("Helen", outside_ids=["Q1", "http://x.org/a,b"])),
        ("name,viaf\nHelen,7.0\nTotal,7\n```\n", Description("Helen", outside_ids=["http://viaf.org/viaf/7"])),
        ("name,GND\nHelen,11854899x\n", Description("Helen", outside_ids=["https://d-nb.info/gnd/11854899X"])),
    ],
)
def test_a_table_is_read_as_people_save_it(text, expected):
    assert [row.description for row in read_entities(text).rows] == [expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("who,what\nHelen,PER\n", "no header row names the column name"),
        ("name,viaf\nHelen,1.23E+21\n", "line 2: .*save the column as text"),
        (f"name,type\n{'x' * 201},PER\n", "line 2: the name is longer"),
        ("name,shared\nHelen,maybe\n", "true or false"),
        pytest.param("name\n" + "Helen\n" * 50_001, "limit of 50,000 rows; import it in several files", id="too long"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        read_entities(text)


def test_what_is_not_read_is_named():
    notes = read_entities('id,name,born,alias\n1,Helen,1200,"Nell, Helena"\n2,,1,Nobody\n').notes
    assert [note[:40] for note in notes] == [
        "These columns were left out: born, id.",
        "1 row with no name left out, at line 3.",
        "“Nell, Helena” is read as one alias. To ",
    ]


def test_an_import_has_a_preview_updates_when_repeated_and_can_be_undone(team):
    preview = send(team, LIST, query="?dry_run=true")
    assert (counts(preview), listed(team), operations(team)) == ((4, 0, 0), [], [])
    assert send(team, LIST)["examples"] == preview["examples"]
    assert team.admin.get(team.path)["links_spans"]
    imported = listed(team)
    assert len(team.names(team.ann, q="helen")) == 3
    again = send(team, LIST.encode("utf-16"))
    assert (counts(again), again["operation"]) == ((0, 0, 4), None)

    update = "name,aliases,note,wikidata\nHélène,,,Q164061\nHelen,Helena,Goethe's,\n"
    update += "Troy,Ilion,A city,\nTroy,Wilusa,A city,\n"
    assert counts(send(team, update)) == (0, 3, 0)
    after = {entity["note"]: (entity["name"], entity["aliases"]) for entity in listed(team)}
    assert after == {
        "Of Troy": ("Hélène", ["Helen", "Helena", "Nell"]),
        "Poe's": ("Helen", []),
        "Goethe's": ("Helen", ["Helena"]),
        "A city": ("Troy", ["Ilion", "Wilusa", "Ilium"]),
    }
    undo(team)
    assert listed(team) == imported
    assert undo(team, 1)["taken_back"] == {"entity": 4}
    assert (listed(team), team.admin.get(team.path)["links_spans"]) == ([], False)
    send(team, LIST)
    assert listed(team) == imported


def test_an_export_reads_back_and_can_be_edited(team):
    team.share("=Helen", aliases=["Nell; or not"], note='Two\nlines, "quoted"', outside_ids=["a|b"])
    team.share("Troy", aliases=["Ilium", "-"], type="")
    team.make(team.ann, "Zeus")
    before = listed(team)
    exported = team.admin.download(team.authority + "export/")
    assert b"'=Helen" in exported
    assert counts(send(team, exported)) == (0, 0, 3)
    assert counts(send(team, exported.replace(b"Ilium | -", b""))) == (0, 1, 2)
    assert listed(team)[1]["aliases"] == []
    team.project.entities.all().delete()
    send(team, exported)
    assert [each | {"id": 0} for each in listed(team)] == [each | {"id": 0} for each in before]


def test_an_import_shares_what_an_annotator_made_and_respects_merges(team):
    troy = team.make(team.ann, "TROY", type="LOC", aliases=["the city"], note="Ann's")
    send(team, LIST)
    assert team.bob.get(team.authority, q="troy")["entities"] == [
        troy | {"name": "Troy", "aliases": ["Ilium"], "note": "", "shared": True}
    ]
    helens = {entity["note"]: entity["id"] for entity in listed(team)}
    poes = helens["Poe's"]
    team.admin.post(f"{team.authority}{poes}/merge/", into=helens["Of Troy"])
    report = send(team, LIST)
    assert (counts(report), report["notes"]) == ((0, 0, 3), ["Left out, as they have been merged into others: Helen."])
    refusal = send(team, "name,qid\nHelen,Q1\nParis,Q1\n", expect=400)
    assert "line 3: Paris has the same outside id as Helen on line 2" in refusal["detail"]
    send(team, "", expect=400)
    send(team, "name,type\n", expect=400)
