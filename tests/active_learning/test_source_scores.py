"""The table of every source's scores against gold."""

import pytest

from active_learning.models import Suggester, SuggesterPrediction, SuggestionArm
from active_learning.suggesting.actions import queue_pages
from active_learning.suggesting.sources import SOURCES
from active_learning.suggesting.sources.base import Seen
from active_learning.tagger.known_names import known_names, known_names_on
from annotations.models import Feedback, PagePart, Project
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from tests.support.evidence import add_page_labels, add_word_list, counts, read_gold, scores, span_of, suggestions
from tests.support.files import prose, verse
from tests.support.tagging import label_stories, team_with_a_quick_model
from tests.support.team import SpanTeam, Team, add_book, by_shape, run_jobs

TEXTS = [f"Page {number}: Keats met Severn\nin Rome" for number in range(14)]
RIGHT = {"Keats": "PER", "Severn": "PER", "Rome": "LOC"}
HALF_RIGHT = {"Keats": "PER", "Rome": "PER"}


@pytest.fixture
def team(admin):
    return SpanTeam(admin, TEXTS)


def label(team, pages, member=None, with_suggestions=False):
    member = member or team.admin
    done = []
    for _ in range(pages):
        [task] = team.held_tasks(member)
        if with_suggestions:
            suggestions(team, member, task)
            run_jobs()
            suggestions(team, member, task)
        team.mark(member, task, *(span_of(task, *entry) for entry in RIGHT.items()))
        done.append(task)
    return done


def test_a_new_project_scores_every_source_on_its_few_pages(team):
    assert scores(team)["summary"].startswith("No page has a settled answer")
    label(team, 3)
    team.answer(team.admin, team.held_tasks(team.admin)[0], "skipped")
    add_word_list(team, "Half", HALF_RIGHT)
    table = scores(team)
    assert (table["Half"]["figures"], table["Half"]["unread"]) == (None, 3), "unread is not nothing found"
    assert counts(table["Known names"]) == (9, 9, 9)

    read_gold(team)
    table = scores(team)
    assert (table["gold_pages"], table["pages"], table["books"]) == (3, 3, 1)
    assert counts(table["Half"]) == (9, 6, 3)
    assert [table["Half"]["figures"][name]["value"] for name in ("precision", "f1")] == [0.5, 0.4]
    assert table["no_interval"] == "an interval needs 5 pages, and this rests on 3"
    assert "“Known names” has the highest F1, but these pages do not show" in table["summary"]
    assert counts(scores(team, measure=team.labels["PER"])["Half"]) == (6, 6, 3)
    assert counts(scores(team, measure=team.labels["LOC"])["Half"]) == (3, 0, 0)


def test_known_names_never_come_from_the_page_that_they_are_scored_on(team):
    label(team, 1)
    assert counts(scores(team)["Known names"]) == (3, 0, 0)
    [task] = team.held_tasks(team.admin)
    team.mark(team.admin, task, span_of(task, "Keats", "LOC"), span_of(task, "Rome", "LOC"))
    assert counts(scores(team)["Known names"]) == (5, 5, 2)
    pages = list(Page.objects.all())
    assert known_names_on(team.project, pages) == {page.pk: known_names(team.project, page) for page in pages}


def test_sources_are_compared_only_on_pages_that_all_have_read(team):
    label(team, 2)
    early = add_word_list(team, "Early", HALF_RIGHT, enabled=False)
    read_gold(team)
    label(team, 3)
    table = scores(team)
    assert (table["pages"], counts(table["Known names"]), table["Early"]["unread"]) == (2, (6, 6, 6), 3)
    assert table["summary"].startswith("Scored on 2 of 5 settled pages, from 1 book, with 6 spans to find.")
    assert table["summary"].endswith("Untick “Early” to score the rest on 5 pages.")
    table = scores(team, without=early)
    assert "Untick" not in table["summary"]
    assert (table["pages"], counts(table["Known names"]), counts(table["Early"])) == (5, (15, 15, 15), None)


def test_a_page_in_dispute_is_no_gold(admin):
    team = SpanTeam(admin, TEXTS, overlap_share=1)
    [task] = label(team, 1)
    ann = team.add("ann")
    team.mark(ann, team.held_tasks(ann)[0])
    assert scores(team)["gold_pages"] == 0
    team.decide(task, spans=[{"start": 0, "end": 4, "label": team.labels["MISC"]}])
    assert counts(scores(team)["Known names"]) == (1, 0, 0)


def test_pages_labelled_with_a_source_on_screen_are_counted_and_can_be_left_out(team):
    label(team, 2)
    add_word_list(team, "Pages", {"Page": "MISC"})
    add_word_list(team, "The same", {"Page": "MISC"})
    add_word_list(team, "Silent", {"Troy": "LOC"})
    add_word_list(team, "Off", {"Page": "MISC"}, enabled=False)
    label(team, 3, with_suggestions=True)
    read_gold(team)
    table = scores(team)
    assert [table[name]["shown"] for name in ("Pages", "The same", "Silent", "Off")] == [3, 3, 3, 0]
    assert table["pages"] == 5
    assert counts(scores(team, unaided=True)["Pages"]) == (6, 2, 0)
    SuggestionArm.objects.all().delete()  # as in answers from before an upgrade
    assert scores(team)["Pages"]["shown"] == 3


def test_a_corrected_page_is_read_again_and_scored_in_its_new_text(team):
    task, _ = label(team, 2)
    add_word_list(team, "Right", RIGHT)
    read_gold(team)
    page = Page.objects.get(pk=task["page"]["id"])
    correct_lines(page, 0, {0: "The " + page.text.splitlines()[0]}, team.admin.user)
    assert (scores(team)["Right"]["unread"], scores(team)["pages"]) == (1, 1)
    read_gold(team)
    assert counts(scores(team)["Right"]) == (6, 6, 6)


def test_only_the_part_counts_and_regions_count_by_lines(team):
    [task] = team.held_tasks(team.admin)
    text = task["page"]["text"]
    team.mark(team.admin, task, span_of(task, "Keats", "PER"), (0, len(text), "POETRY"))
    add_word_list(team, "List", RIGHT | {"met": "POETRY"})
    read_gold(team)
    SuggesterPrediction.objects.update(dropped=2)
    assert (counts(scores(team)["List"]), scores(team)["List"]["dropped"]) == ((1, 3, 1), 2)
    assert counts(scores(team, measure=team.labels["POETRY"])["List"]) == (2, 1, 1)
    Project.objects.update(part={"source": "poems"})
    first_line = [[0, text.index("\n")]]
    PagePart.objects.create(project=team.project, page_id=task["page"]["id"], text_version=0, ranges=first_line)
    assert counts(scores(team)["List"]) == (1, 2, 1)


def test_a_source_is_not_scored_on_the_books_of_its_examples_nor_paid_for_unasked(admin, monkeypatch):
    add_book("examples", TEXTS[:2])
    team = SpanTeam(admin, TEXTS[:3])
    label(team, 5)
    monkeypatch.setattr(SOURCES["word_list"], "seen", lambda _: Seen(books=frozenset({"examples"})))
    monkeypatch.setattr(SOURCES["word_list"], "is_metered", True)
    add_word_list(team, "Chat", RIGHT, enabled=False)
    read_gold(team)
    assert not SuggesterPrediction.objects.exists()
    assert scores(team)["Chat"]["reads"] == "when_agreed"
    queue_pages(Suggester.objects.get(), [page.pk for page in Page.objects.all()])  # as agreeing to an estimate does
    run_jobs()
    table = scores(team)
    assert (table["Chat"]["learned"], table["pages"], counts(table["Chat"])) == (2, 3, (9, 9, 9))


def test_a_few_pages_that_an_admin_may_still_label_stay_hidden(team):
    ann = team.add("ann")
    label(team, 2)
    label(team, 1, ann)
    table = scores(team, blind=True)
    assert (table["pages"], table["hidden"], Feedback.objects.count()) == (2, 1, 0)
    assert scores(team, team.add("rae", "researcher"), blind=True)["pages"] == 3
    label(team, 9, ann)
    assert (scores(team, blind=True)["pages"], scores(team)["pages"], Feedback.objects.count()) == (12, 12, 0)


def test_asking_to_see_those_pages_counts_as_feedback(team):
    label(team, 1)
    label(team, 2, team.add("ann"))
    assert (scores(team, blind=False)["pages"], Feedback.objects.count()) == (3, 2)


def test_the_projects_tagger_is_scored_only_on_books_that_it_never_met(admin, monkeypatch):
    team = team_with_a_quick_model(admin, monkeypatch)
    label_stories(team, 15)
    run_jobs()
    read_gold(team)
    table = scores(team)
    tested = team.project.draws.filter(
        tasks__state="labelled", book__identifier__in=team.project.splits.filter(split="test").values("book")
    )
    assert 0 < table["pages"] == table["Model 1"]["read"] == tested.count() == 15 - table["Model 1"]["learned"]
    [model] = team.report("entities/models")["models"]
    assert table["Model 1"]["figures"]["f1"]["value"] == pytest.approx(model["f1"])


def test_page_labels_are_compared_with_the_classifier_on_whether_a_page_is_positive(admin):
    for book in range(5):
        add_book(f"b{book}", [(verse if page % 3 == 0 else prose)(f"{book}/{page}") for page in range(6)])
    team = Team(admin)
    team.project.labels.filter(name="POETRY").update(name="ODE")  # so that its model is the forest
    team.finish(admin, by_shape)
    run_jobs()
    add_page_labels(team, "All lyrics", dict.fromkeys(Page.objects.values_list("pk", flat=True), "LYRICS"))
    table = scores(team)
    assert (counts(table["All lyrics"]), table["resampled"]) == ((10, 30, 10), "book")
    assert table["The project's classifier"]["unread"] == 12

    read_gold(team)
    read_gold(team)
    table = scores(team)
    assert (counts(table["All lyrics"]), counts(table["The project's classifier"])) == ((4, 12, 4), (4, 4, 4))
    assert not Suggester.objects.get(source="classifier").enabled
    table = scores(team, measure="all")
    assert (counts(table["All lyrics"]), counts(table["The project's classifier"])) == ((30, 30, 0), None)


def test_the_table_is_not_waiting_while_a_source_reads_other_pages_than_gold(team):
    label(team, 2)
    key = add_word_list(team, "Half", HALF_RIGHT)
    team.admin.post(team.path + "sources/read-gold/")
    assert scores(team)["reading"]
    run_jobs()
    team.admin.post(f"{team.path}suggesters/{key.partition(':')[2]}/reading/", scope="coming")
    assert not scores(team)["reading"]
