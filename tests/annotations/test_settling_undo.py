from tests.support.team import Team
from tests.support.undoing import undo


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
