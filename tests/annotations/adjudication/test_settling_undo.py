import pytest

from tests.support.team import Team
from tests.support.undoing import operations, undo


def test_undoing_a_bulk_decision_brings_back_the_gold_that_it_replaced(admin):
    team = Team(admin, pages=1, overlap_share=1)
    anna = team.add("anna")
    ben = team.add("ben")
    (task,) = team.work(anna, ["POETRY"])
    team.work(ben, ["PROSE"])
    team.decide(task, "POETRY")
    admin.post(f"{team.path}cases/{task['item']}/send-back/", tasks=[task["id"]], comment="Look again.")
    (anna_id,) = team.ids(anna)
    admin.patch(f"{team.path}members/{anna_id}/", active=False)
    before = team.case(task)["gold"]

    assert admin.post(team.path + "cases/settle/", member=team.ids(ben)[0])["pages"] == 1
    undo(team)
    assert team.case(task)["gold"] == before


@pytest.mark.parametrize("how", ["majority", "one person"])
def test_a_bulk_decision_is_undone_except_where_a_page_was_decided_again(admin, how):
    team = Team(admin, pages=3)
    people = [team.add(name) for name in ("a", "b", "c")]
    team.batch(*people, source="filter", overlap_share=1, annotators_per_overlap=3)
    for person, label in zip(people, ["POETRY", "POETRY", "PROSE"], strict=True):
        tasks = team.finish(person, label)
    admin.post(team.path + "cases/settle/", **({} if how == "majority" else {"member": team.ids(people[2])[0]}))
    assert operations(team)[0]["summary"].startswith("Settled 3 pages ")
    team.decide(tasks[0], "LYRICS")

    assert undo(team)["taken_back"] == {"decision": 2}
    assert [team.case(task)["standing"] for task in tasks] == ["decided", "disputed", "disputed"]


def test_an_answer_that_was_sent_back_is_not_taken_as_gold(admin):
    team = Team(admin, pages=1)
    leaver = team.add("leaver")
    (task,) = team.finish(leaver, "PROSE")
    admin.post(f"{team.path}cases/{task['item']}/send-back/", tasks=[task["id"]], comment="Look again.")
    admin.patch(f"{team.path}members/{team.ids(leaver)[0]}/", active=False)
    assert admin.post(team.path + "cases/settle/", member=team.ids(leaver)[0]) == {"pages": 0}
