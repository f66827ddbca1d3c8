import pytest

from annotations.adjudication.page_outcomes import page_outcomes
from tests.support.team import SpanTeam, Team


def labelled_by_three(admin, *pages):
    """Each page is given as its three labels. Returns the team, its people, and each one's tasks."""
    team = Team(admin, pages=len(pages))
    people = [team.add(name) for name in "abc"]
    team.batch(*people, pages=len(pages), overlap_share=1, annotators_per_overlap=3)
    return team, people, [team.work(person, [page[n] for page in pages]) for n, person in enumerate(people)]


def case_counts(team):
    return {name: count for name, count in team.report("cases")["shelves"].items() if count}


def test_a_majority_settles_what_it_can_and_leaves_ties(admin):
    team, _, (tasks, *_) = labelled_by_three(
        admin, ["PROSE"] * 3, ["PROSE", "POETRY", "POETRY"], ["PROSE", "POETRY", "INDEX"], ["PROSE", "INDEX", "skipped"]
    )
    assert (case_counts(team), team.report("cases")["majorities"]) == ({"open": 3, "disputed": 3, "agreed": 1}, 1)
    assert admin.post(team.path + "cases/settle/") == {"pages": 1}
    gold = team.case(tasks[1])["gold"]
    assert (gold["label"], gold["method"]) == (team.labels["POETRY"], "majority")
    assert [case["page"]["id"] for case in team.report("cases")["cases"]] == [task["page"]["id"] for task in tasks[2:]]


def test_gold_is_stale_while_an_answer_under_it_differs(admin):
    team, (a, *_), ([task], *_) = labelled_by_three(admin, ["PROSE", "PROSE", "POETRY"])
    team.decide(task, "POETRY")
    assert [outcome.positive for outcome in page_outcomes(team.project)] == [True]
    steps = [("PROSE", "decided"), ("INDEX", "stale"), ("PROSE", "decided"), ("undone", "stale")]
    for revision, (label, status) in enumerate(steps, 1):
        team.answer(a, task, label, base_revision=revision)
        assert team.case(task)["standing"] == status
    team.decide(task, "POETRY")
    assert case_counts(team) == {"decided": 1}


def test_a_decision_on_an_outdated_view_is_refused(admin):
    team, (a, *_), ([task], *_) = labelled_by_three(admin, ["PROSE", "INDEX", "POETRY"])
    seen = team.case(task)
    team.answer(a, task, "BLANK", base_revision=1)
    team.decide(task, "PROSE", 409, seen)
    seen = team.case(task)
    team.decide(task, "INDEX")
    team.decide(task, "PROSE", 409, seen)
    assert team.case(task)["gold"]["label"] == team.labels["INDEX"]


def test_the_rule_that_causes_most_disputes_is_listed_first(admin):
    team, _, (tasks, *_) = labelled_by_three(admin, *[["PROSE", "INDEX", "POETRY"]] * 4)
    team.publish({"text": "Rhyme"}, {"text": "Hymns"})
    team.decide(tasks[0], "PROSE", 400, citations=[{"dispute": 0, "rule": 3}])
    for task, rule, cause in zip(tasks, (1, 2, 2, None), ("mistake", "ambiguous", "mistake", ""), strict=True):
        team.decide(task, "PROSE", citations=[{"dispute": 0, "rule": rule, "cause": cause}])
    rules = [(each.pop("rule") or {}).get("text", "") + str([*each.values()]) for each in team.report("cases")["rules"]]
    assert rules == ["Hymns[2, 1, 1]", "Rhyme[1, 0, 1]", "[1, 0, 0]"]


def test_a_page_sent_back_comes_first_with_its_comment_and_waits_for_the_answer(admin):
    team, (a, b, _), ([task], *_) = labelled_by_three(admin, ["PROSE", "POETRY", "POETRY"])
    admin.post(f"{team.path}cases/{task['page']['id']}/send-back/", tasks=[task["id"]], comment="It rhymes.")
    assert [(each["id"], each["sent_back"]) for each in team.held_tasks(a)] == [(task["id"], "It rhymes.")]
    assert (team.held_tasks(b), case_counts(team), a.get(team.path)["my_sent_back"]) == ([], {"waiting": 1}, 1)
    assert team.answer(a, task, "PROSE", base_revision=1)["tasks"] == []
    assert case_counts(team) == {"open": 1, "disputed": 1}


@pytest.mark.parametrize(("role", "may_look"), [("annotator", 403), ("researcher", 200)])
def test_only_admins_decide(admin, role, may_look):
    team, _, ([task], *_) = labelled_by_three(admin, ["PROSE", "POETRY", "POETRY"])
    other = team.add("other", role)
    path = f"{team.path}cases/{task['page']['id']}/"
    other.get(path, may_look)
    other.post(path + "gold/", 403)
    other.post(path + "send-back/", 403)


def test_spans_are_voted_on_one_dispute_at_a_time(admin):
    team = SpanTeam(admin, ["Old Keats saw Rome and Pisa with Ann"])
    x, y = list(team.labels)[:2]
    people = [team.add(name) for name in "abc"]
    team.batch(*people, pages=1, overlap_share=1, annotators_per_overlap=3)
    answers = [
        [(0, 9, x), (14, 18, y), (23, 27, y), (33, 36, x)],
        [(4, 9, x), (14, 18, x), (23, 27, y), (33, 36, x)],
        [(4, 9, x), (14, 18, y), (33, 36, x)],
    ]
    for person, spans in zip(people, answers, strict=True):
        task = team.held_tasks(person)[0]
        team.mark(person, task, *spans)

    case = team.case(task)
    assert [(each["kind"], each["proposal"]) for each in case["disputes"]] == [
        ("boundary", 1),
        ("label", 0),
        ("missed", 0),
    ]
    assert [span["start"] for span in case["agreed"]] == [33]
    admin.post(team.path + "cases/settle/")
    assert [(span["start"], span["label"]) for span in team.case(task)["gold"]["spans"]] == [
        (start, team.labels[name]) for start, name in [(4, x), (14, y), (23, y), (33, x)]
    ]

    team.mark(people[2], task, (4, 9, x), (14, 18, y), (23, 27, x), (33, 36, x), base_revision=1)
    assert [each["proposal"] for each in team.case(task)["disputes"]] == [3, 3, None]


def test_the_case_list_hides_labels_from_an_admin_who_may_yet_get_the_page(admin):
    team = Team(admin, pages=1, overlap_share=1)
    team.work(team.add("a"), ["POETRY"])
    assert admin.get(team.path + "cases/", shelf="single")["cases"][0]["labels"] == []
    team.work(admin, ["PROSE"])
    assert team.report("cases")["cases"][0]["labels"] == ["POETRY", "PROSE"]
