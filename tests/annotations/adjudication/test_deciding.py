"""Nothing that an adjudicator or an annotator wrote is lost when a page is decided, or decided again."""

from importlib import import_module
from pkgutil import iter_modules

from django.apps import apps

from annotations import migrations
from annotations.models import Decision, Gold, GoldSpan
from tests.support.team import SpanTeam, Team

TEXT = "Old Keats saw Rome and Pisa with Ann"


def span(team, start, end, label="PER", **more):
    return {"start": start, "end": end, "label": team.labels[label], **more}


def marked_by(admin, *answers):
    """Each answer is a list of spans, as start, end and perhaps a note. Returns the team, its people, their tasks."""
    team = SpanTeam(admin, [TEXT])
    team.publish({"text": "Titles"}, {"text": "Cities"})
    people = [team.add(name) for name in "abc"[: len(answers)]]
    team.batch(*people, pages=1, overlap_share=1, annotators_per_overlap=len(people))
    tasks = [team.held_tasks(person)[0] for person in people]
    for person, task, answer in zip(people, tasks, answers, strict=True):
        spans = [span(team, start, end, note="".join(note)) for start, end, *note in answer]
        team.answer(person, task, "labelled", spans=spans)
    return team, people, tasks


def labelled_by_two(admin, first, second):
    team = Team(admin, pages=1, overlap_share=1)
    team.publish({"text": "Rhyme"}, {"text": "Hymns"})
    ann = team.add("ann")
    [task] = team.work(ann, [first])
    team.work(team.add("ben"), [second])
    return team, ann, task


def save_as_it_opens(team, task):
    """As the screen does when the page is opened and saved with no change."""
    case = team.case(task)
    citations = [each["citation"] | {"dispute": place} for place, each in enumerate(case["disputes"])]
    citations = citations or [case["gold"]["citation"] | {"dispute": None}]
    team.decide(task, label=case["gold"]["label"], spans=case["gold"]["spans"], citations=citations)


def cited(team):
    """The kind and rule of each dispute that a release would list."""
    decisions = Decision.objects.filter(gold=team.project.draws.get(gold__isnull=False).gold).exclude(kind="")
    return list(decisions.order_by("start").values_list("kind", "rule"))


def gold_notes(team, task):
    return [each["note"] for each in team.case(task)["gold"]["spans"]]


def test_a_rule_cited_for_a_label_of_the_adjudicators_own_lasts_until_it_is_taken_away(admin):
    team, _, task = labelled_by_two(admin, "PROSE", "PROSE")
    team.decide(task, "POETRY", citations=[{"dispute": None, "rule": 2}])
    assert cited(team) == [("label", 2)]
    save_as_it_opens(team, task)
    assert (cited(team), team.case(task)["disputes"][0]["citation"]["rule"]) == ([("label", 2)], 2)
    team.decide(task, "POETRY", citations=[{"dispute": 0, "rule": None}])
    assert team.case(task)["gold"]["rules"] == []


def test_a_rule_cited_for_a_span_of_the_adjudicators_own_lasts(admin):
    team, _, (task, _) = marked_by(admin, [(4, 9), (14, 18)], [])
    citations = [{"dispute": 0, "rule": 1, "cause": "ambiguous"}, {"dispute": 1, "rule": 2}]
    team.decide(task, spans=[span(team, 0, 9), span(team, 14, 18), span(team, 33, 36)], citations=citations)
    for _ in range(2):
        assert [rule for _, rule in cited(team)] == [1, 2, None]
        save_as_it_opens(team, task)
    assert team.case(task)["disputes"][0]["citation"] == {"rule": 1, "cause": "ambiguous"}


def test_confirming_a_stale_page_keeps_its_citation(admin):
    team, ann, task = labelled_by_two(admin, "PROSE", "POETRY")
    team.decide(task, "POETRY", citations=[{"dispute": 0, "rule": 1}])
    team.answer(ann, task, "POETRY", base_revision=1)
    for _ in range(2):
        save_as_it_opens(team, task)
        assert (cited(team), team.case(task)["gold"]["rules"]) == ([("label", 1)], [1])


def test_a_new_comment_does_not_refuse_a_decision_in_the_making(admin):
    team, ann, task = labelled_by_two(admin, "PROSE", "POETRY")
    seen = team.case(task)
    team.answer(ann, task, "PROSE", base_revision=1, comment="It does not rhyme.")
    team.decide(task, "POETRY", 409, seen | {"basis": seen["basis"][:1]})
    team.decide(task, "POETRY", case=seen)
    assert team.case(task)["standing"] == "decided"


def test_a_decision_sent_again_is_saved_once_and_another_names_who_was_first(admin):
    team, _, task = labelled_by_two(admin, "PROSE", "POETRY")
    seen = team.case(task)
    team.decide(task, "POETRY", case=seen)
    team.decide(task, "POETRY", case=seen)
    assert Gold.objects.count() == 1
    route = f"{team.path}cases/{task['item']}/gold/"
    body = {"basis": seen["basis"], "label": team.labels["PROSE"]}
    assert admin.post(route, 409, **body)["detail"].startswith("You have decided")
    assert team.add("cy", "admin").post(route, 409, **body)["detail"].startswith(f"{admin.user.username} has decided")


def test_gold_keeps_the_annotators_notes_unless_the_adjudicator_writes_another(admin):
    team, _, (task, _) = marked_by(
        admin, [(4, 9, "the poet"), (14, 18, "a city"), (33, 36, "who?")], [(4, 9, "the poet"), (14, 18, "a pun")]
    )
    case = team.case(task)
    assert [each["note"] for each in case["agreed"]] == ["the poet", "a city; a pun"]
    assert case["disputes"][0]["options"][0][0]["note"] == "who?"

    team.decide(
        task, spans=[span(team, 4, 9), span(team, 14, 18, note="", unsure=True), span(team, 33, 36, note="Ann")]
    )
    assert gold_notes(team, task) == ["the poet", "", "Ann"]
    save_as_it_opens(team, task)
    assert gold_notes(team, task) == ["the poet", "", "Ann"]
    assert [each["unsure"] for each in team.case(task)["gold"]["spans"]] == [False, True, False]


def test_notes_are_kept_by_a_majority_and_reach_gold_decided_before_it_had_any(admin):
    team, _, (task, *_) = marked_by(admin, [(4, 9, "the poet")], [(4, 9, "the poet")], [])
    admin.post(team.path + "cases/settle/")
    assert gold_notes(team, task) == ["the poet"]

    GoldSpan.objects.update(note="")
    [name] = [each.name for each in iter_modules(migrations.__path__) if each.name.endswith("copy_notes_to_gold")]
    import_module(f"annotations.migrations.{name}").copy_notes(apps, None)
    assert gold_notes(team, task) == ["the poet"]
