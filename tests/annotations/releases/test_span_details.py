import io
import json

import pandas
import pytest
from django.core.management import call_command

from annotations.models import Download, Release
from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from formats.tokens import tokenize
from tests.support.details import HELEN_URI, TEXT, DetailTeam
from tests.support.linking import LinkTeam
from tests.support.releases import gold_of, opened, release
from tests.support.team import SpanTeam, run_jobs

HELEN = {"name": "Helen of Troy", "type": "PER", "aliases": ["Helena"], "outside_ids": [HELEN_URI]}


@pytest.fixture
def team(admin):
    team = DetailTeam(admin)
    team.task = team.save(admin, role="speaker", invoked=True)
    return team


def test_gold_rows_have_the_details_in_json_lines_and_parquet(team, tmp_path):
    bundle = opened(team, release(team, "v1"))
    (row,) = gold_of(bundle)
    assert [(span["link"], span.get("attributes")) for span in row["spans"]] == [
        ("helen", {"invoked": True, "role": "speaker"}),
        ("leda", None),
    ]
    assert row["relations"] == [{"from": 0, "to": 1, "label": "child of"}]
    assert row["linked_entities"]["helen"] == HELEN
    bundle.extractall(tmp_path)
    (lines,), (table,) = (read_documents(tmp_path / f"gold/train.{end}", Reading()) for end in ("jsonl", "parquet"))
    assert (table.spans, table.entities) == (lines.spans, lines.entities)
    card = bundle.read("README.md").decode()
    for counts in ("Linked spans | 2 | 0 | 0 | 2", "Attribute: role | 1 | 0 | 0 | 1", "Relation: child of | 1 |"):
        assert counts in card


def test_the_card_has_the_statistics_that_the_command_gives(team, tmp_path):
    bundle = opened(team, release(team, "v1"))
    bundle.extractall(tmp_path)
    out = io.StringIO()
    call_command("describe_dataset", tmp_path, "--json", stdout=out)
    statistics = json.loads(bundle.read("manifest.json"))["statistics"]
    assert statistics == json.loads(out.getvalue())
    assert (statistics["train"]["examples"], statistics["train"]["spans"]) == (1, 2)
    assert f"| Tokens | {len(tokenize(TEXT))} |" in bundle.read("README.md").decode()


def test_the_authority_list_is_frozen_when_the_release_is_asked_for(team, admin):
    made = admin.post(team.path + "releases/", name="v1")
    team.project.entities.filter(link="helen").update(name="Changed")
    admin.patch(team.invoked, description="Changed")
    run_jobs()
    bundle = opened(team, f"{team.path}releases/{made['id']}/")
    assert json.loads(bundle.read("authority.jsonl").splitlines()[0]) == HELEN | {"link": "helen", "note": ""}
    assert list(pandas.read_parquet(io.BytesIO(bundle.read("authority.parquet")))["link"]) == ["helen", "leda"]
    assert [name for name in bundle.namelist() if b"Changed" in bundle.read(name)] == []
    assert "Helen" not in json.dumps(Release.objects.get().moment)


def test_an_entity_that_is_linked_only_in_a_draft_is_not_released(admin):
    team = LinkTeam(admin, ["Helen met Paris"])
    team.share("Hector")
    team.draft(team.ann, team.tasks(team.ann)[0], {"Helen": team.make(team.ann, "Helen")})
    team.link(team.bob, team.tasks(team.bob)[0], {"Paris": team.make(team.bob, "Paris")})
    lines = opened(team, release(team, "v1", unfinished=True)).read("authority.jsonl").splitlines()
    assert [json.loads(line)["name"] for line in lines] == ["Hector", "Paris"]


def test_released_tei_states_the_licence(team):
    bundle = opened(team, release(team, "v1", formats=["tei"], licence="CC BY 4.0"))
    files = [bundle.read(name) for name in bundle.namelist() if name.endswith(".xml")]
    assert [b"<licence>CC BY 4.0</licence>" in each for each in files] == [True, True]


def test_another_project_can_import_the_released_authority_list(team, admin):
    table = opened(team, release(team, "v1")).read("authority.csv")
    other = SpanTeam(admin)
    admin.client.post(f"/api/{other.path}authority/import/", table, content_type="text/csv")
    assert other.project.entities.values(*HELEN).get(link="helen") == HELEN


def test_downloading_unshared_entities_counts_as_feedback(team, admin):
    admin.download(team.path + "authority/export/")
    assert not Download.objects.exists()
    team.project.entities.filter(link="leda").update(shared=False)
    admin.download(team.path + "authority/export/")
    assert Download.objects.get().user == admin.user


def test_the_notes_on_entities_are_released_only_with_peoples_names(team):
    def has_note(bundle):
        return {name for name in bundle.namelist() if b"s guess" in bundle.read(name)}

    formats = ["brat", "label-studio", "tei", "webanno", "conll-2012"]
    assert has_note(opened(team, release(team, "v1", formats=formats))) == set()
    named = has_note(opened(team, release(team, "v2", pseudonyms=False, formats=formats)))
    assert named >= {"authority.jsonl", "authority.csv", "gold/train.jsonl", "annotations.jsonl", "tei/train.xml"}


def test_a_changed_detail_is_a_change_between_releases_and_a_rename_is_not(team, admin):
    def compared(before, after):
        return admin.get(f"{before}compare/{after.split('/')[-2]}/")

    first = release(team, "v1")
    admin.patch(team.role, name="part", renamed_choices={"speaker": "talker"})
    admin.patch(team.child_of, name="daughter of")
    team.project.entities.filter(link="leda").update(name="Queen Leda")
    second = release(team, "v2")
    assert compared(first, second)["same"] == 1

    team.decide(team.task, spans=team.spans(link="leda", relation="", part="addressee", invoked=True))
    (page,) = compared(second, release(team, "v3"))["pages"]
    assert page["lost"] == [
        "Helen (Link → Helen of Troy [helen])",
        "Helen (Attribute: part → talker)",
        "Helen (Relation: daughter of → Leda)",
    ]
    assert page["gained"] == ["Helen (Link → Queen Leda [leda])", "Helen (Attribute: part → addressee)"]


def test_a_project_with_no_details_releases_no_trace_of_them(admin):
    team = SpanTeam(admin, [TEXT])
    team.mark(admin, team.held_tasks(admin)[0], (0, 5, "PER"))
    bundle = opened(team, release(team, "v1"))
    for name in set(bundle.namelist()) - {"agreement.json", "manifest.json"}:
        assert not any(word in bundle.read(name) for word in (b"link", b"attribute", b"relation", b"authority")), name
    for name in ("agreement.json", "manifest.json"):
        assert "details" not in json.loads(bundle.read(name))
