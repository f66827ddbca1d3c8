"""A project's suggester as a run in an evaluation."""

from tests.support.evaluating import Evaluating
from tests.support.evidence import add_word_list
from tests.support.team import SpanTeam, run_jobs

GOLD = {"ode.conll": b"Keats B-PER\nmet O\nSevern B-PER\nin O\nRome B-LOC\n"}


def test_a_word_list_is_scored_on_an_outside_gold_standard_by_its_projects_admins_only(admin):
    team = SpanTeam(admin, ["a page"])
    add_word_list(team, "Poets", {"Keats": "person"})
    work = Evaluating(team.add("owen", "admin"))
    gold = work.add("gold", "ode", GOLD)
    run_jobs()
    [offered] = work.get("sources/")["suggesters"]
    run = work.add("run", "poets", suggester=offered["id"], texts=gold)
    assert work.grid() == {(gold, run): 0.5}

    other = Evaluating(team.add("rae", "researcher"))
    gold = other.add("gold", "ode", GOLD)
    run_jobs()
    assert other.get("sources/")["suggesters"] == []
    other.add("run", "poets", suggester=offered["id"], texts=gold, expect=404)
