import json

import pytest

from annotations.imports import withdrawal
from annotations.models import DrawState, TaskState
from tests.support.team import SpanTeam, import_answers

TEXTS = [f"Keats ran {number}" for number in range(6)]


def tagged(name="tagger"):
    rows = ({"text": text, "spans": [{"start": 0, "end": 5, "label": "LOC"}], "annotator": name} for text in TEXTS)
    return {"tagged.jsonl": "\n".join(map(json.dumps, rows))}


def member_named(team, name):
    return next(each for each in team.report("members") if each["name"] == name)


def withdraw(team, name, expect=204):
    team.admin.send("delete", f"{team.path}members/{member_named(team, name)['id']}/answers/", expect)


def mark_all(team, member):
    texts = []
    while held := team.held_tasks(member):
        team.mark(member, held[0], (0, 5, "PER"))
        texts.append(held[0]["page"]["text"])
    return texts


@pytest.mark.parametrize("share", [0, 1])
def test_withdrawn_answers_leave_the_project_as_it_was(admin, monkeypatch, share):
    monkeypatch.setattr(withdrawal, "ANSWERS_PER_TRANSACTION", 4)
    team = SpanTeam(admin, TEXTS, overlap_share=share)
    first = team.held_tasks(admin)[0]
    team.mark(admin, first, (0, 5, "PER"))
    team.decide(first, spans=[{"start": 0, "end": 5, "label": team.labels["PER"]}])
    before = team.rows(), team.report("progress")["labelled"], team.case(first)["standing"]

    for name in ("tagger", "other"):
        import_answers(team, tagged(name))
    assert (len(team.rows()), team.case(first)["standing"]) == (13, "stale")
    for name in ("tagger", "other"):
        withdraw(team, name)

    assert (team.rows(), team.report("progress")["labelled"], team.case(first)["standing"]) == before
    draws = team.project.draws.exclude(state=DrawState.WITHDRAWN)
    assert "imported" not in {draw.strategy for draw in draws}
    for draw in draws:
        assert draw.wanted == 1 + share == draw.openings.count() + draw.tasks.exclude(state=TaskState.RELEASED).count()
    assert sorted([first["page"]["text"], *mark_all(team, admin)]) == TEXTS
    assert len(mark_all(team, team.add("second"))) == 6 * share
    assert mark_all(team, team.add("third")) == []


def test_a_withdrawn_file_can_be_imported_again(admin):
    team = SpanTeam(admin, TEXTS)
    for _ in range(2):
        assert import_answers(team, tagged())["job"]["message"] == "Answers added: 6"
        assert {row["annotator"] for row in team.rows()} == {"tagger"}
        withdraw(team, "tagger")
    gone = member_named(team, "tagger (withdrawn)")
    assert (gone["active"], gone["labelled"], team.rows()) == (False, 0, [])


def test_a_real_members_answers_cannot_be_withdrawn(admin):
    team = SpanTeam(admin, TEXTS)
    team.add("colleague")
    import_answers(team, tagged("colleague"))
    withdraw(team, "colleague", 409)
    assert len(team.rows()) == 6


def test_an_imported_author_has_one_name_on_every_screen(admin):
    import_answers(SpanTeam(admin, TEXTS), tagged())
    team = SpanTeam(admin)
    import_answers(team, tagged())
    assert member_named(team, "tagger")["username"] == "tagger-2"
    assert {each["annotator"] for each in team.report("annotations")["answers"]} == {"tagger"}
    assert [each["name"] for each in team.report("dashboard")] == ["tagger"]
