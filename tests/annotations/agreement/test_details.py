import io
import json
import zipfile

from tests.support.details import DetailTeam
from tests.support.team import run_jobs


def disagreeing(admin):
    team = DetailTeam(admin, overlap_share=1)
    task = team.save(team.add("a"), role="speaker", invoked=True)
    team.save(team.add("b"), link="leda", relation="", role="speaker")
    return team, task


def test_details_are_scored_apart_from_the_spans_that_have_them(admin):
    team, _ = disagreeing(admin)
    for query in ({}, {"merge": True}):
        report = admin.get(team.path + "agreement/", **query)
        scores = report["overall"]["scores"]
        assert (scores["span_f1"]["value"], scores["cohen"]["value"]) == (1, 1)
        assert [(cell["first"] == cell["second"], cell["count"]) for cell in report["confusion"]] == [(True, 2)]
        details = report["details"]
        assert (details["links"]["spans"], details["links"]["observed"]["value"]) == (2, 0.5)
        assert {each["name"]: each["observed"]["value"] for each in details["attributes"]} == {
            "invoked": 0.5,
            "role": 1,
        }
        assert (details["relations"][0]["relations"], details["relations"][0]["f1"]["value"]) == (1, 0)
    assert admin.get(team.path + "agreement/", labels="LOC")["details"] is None
    exported = json.loads(admin.download(team.path + "export/agreement.json"))
    assert exported["details"] == team.report("agreement")["details"]


def test_a_release_has_them_in_its_data_card(admin):
    team, task = disagreeing(admin)
    team.decide(task, spans=team.spans())
    release = admin.post(team.path + "releases/", name="v1")
    run_jobs()
    with zipfile.ZipFile(io.BytesIO(admin.download(f"{team.path}releases/{release['id']}/download/"))) as files:
        (card,) = (files.read(name).decode() for name in files.namelist() if name.endswith("README.md"))
    assert "| Link | 2 | 0.500 | 0.000, no agreement |" in card
    assert "| B³ | 2 | 0.667 |" in card
