"""Suggested labels in a page project."""

import pytest

from active_learning.suggesting.runs import runs_of
from active_learning.tagger.reserved_books import is_reserved
from annotations.core.task_kind import kind_of
from annotations.models import Annotation, BookSplit
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from tests.support import files
from tests.support.suggesting import add, asked, path_of, served, state_of
from tests.support.team import Team, add_book, by_shape, import_answers, run_jobs


@pytest.fixture
def team(admin):
    for book in ("one", "two"):
        add_book(book, [files.verse(f"{book}{page}") for page in range(20)])
    return Team(admin)


def add_list(team, label="POETRY"):
    return add(team, "word_list", text="moonlight", settings={"label": label})


def suggest_everywhere(team):
    team.admin.patch(team.path + "suggesters/plan/", suggest_on_random_sample=True, suggest_on_overlap=True)


def assigned(team, page, member=None):
    """A task on that page, which was not drawn at random."""
    member = member or team.admin
    team.admin.patch(team.path, batches_only=True)
    team.batch(member, source="list", list_text=f"{page.book.identifier} {page.leaf}")
    return team.held_tasks(member)[0]


def pages_in_random_order(team):
    return [each.page for each in team.project.pool.order_by("rank")]


def test_a_label_is_suggested_marked_and_tallied_and_never_swapped(team, admin):
    first, second = team.held_tasks(admin, preload=1)
    assert not asked(team, first)["project_suggests"]
    suggest_everywhere(team)
    verse = add_list(team)
    reply = served(team, first)
    assert reply["label"] == {"label": team.labels["POETRY"], "source": "suggester", "suggester": verse["id"]}
    assert (reply["spans"], Annotation.objects.count()) == ([], 0)

    songs = add_list(team, "LYRICS")
    admin.send("put", team.path + "suggesters/order/", suggesters=[songs["id"], verse["id"]])
    correct_lines(Page.objects.get(pk=first["page"]["id"]), 0, {0: "More moonlight"}, admin.user)
    assert served(team, first)["label"] == reply["label"]
    assert served(team, second)["label"]["label"] == team.labels["LYRICS"]
    team.work(admin, ["POETRY"] * 3)
    assert [row["suggestions_shown"] for row in team.rows()] == [True, True, False]
    assert [(each["shown"], each["kept"]) for each in team.report("suggesters")["suggesters"]] == [(1, 0), (1, 1)]

    copy = Team(admin)
    import_answers(copy, {"labels.csv": admin.download(team.path + "export/labels.csv")})
    assert sorted(row["suggestions_shown"] for row in copy.rows()) == [False, True, True]


def test_the_random_sample_has_no_suggestions_until_an_admin_allows_them(team, admin):
    add_list(team)
    in_sample, _, *others = pages_in_random_order(team)
    chosen = assigned(team, others[-1])
    assert served(team, chosen)["label"]
    team.answer(admin, chosen, "POETRY")
    task = assigned(team, in_sample)
    assert served(team, task)["label"] is None
    suggest_everywhere(team)
    assert served(team, task)["label"]


def test_audits_and_practice_never_have_suggestions(team, admin):
    add_list(team)
    suggest_everywhere(team)
    known = assigned(team, Page.objects.first())
    team.answer(admin, known, "POETRY")
    team.decide(known, "POETRY", known=True)
    ann = team.add("ann")
    team.batch(ann, source="practice")
    assert served(team, team.held_tasks(ann)[0], ann)["label"] is None

    admin.post(team.path + "audits/")
    run_jobs()
    audit = f"{team.path}audits/{team.project.audits.get().pk}/"
    admin.post(audit + "start/", people=team.ids(admin), aim="share", figure=0.1, looks=1)
    assert served(team, team.held_tasks(admin)[0])["label"] is None


def test_the_classifier_is_hidden_until_it_is_added_and_never_suggests_its_own_test(team, admin):
    BookSplit.objects.create(project=team.project, book="two", split="test")
    assert not is_reserved(team.project, "one")
    suggest_everywhere(team)
    in_sample, _, *others = pages_in_random_order(team)
    fair = assigned(team, next(page for page in reversed(others) if page.book.identifier == "one"))
    assert (served(team, fair)["label"], runs_of(team.project)) == (None, [])

    classifier = add(team, "classifier")
    mapped = {each["name"]: each["label"] for each in classifier["labels"]}
    assert mapped == {"positive": team.labels["POETRY"], "negative": team.labels["NOT-POETRY"]}
    assert served(team, fair)["label"] == {
        "label": mapped["positive"],
        "source": "model",
        "suggester": classifier["id"],
    }
    team.answer(admin, fair, by_shape(fair["page"]))
    assert "one" in kind_of(team.project).books_known_to_models(team.project)
    for page in (in_sample, next(page for page in reversed(others) if page.book.identifier == "two")):
        task = assigned(team, page)
        assert served(team, task)["label"] is None
        team.answer(admin, task, "skipped")
    assert team.admin.get(path_of(team, classifier))["pages_read"] == 3

    admin.patch(f"{team.path}labels/{team.labels['POETRY']}/", positive=False)
    assert {"name": "positive", "label": None} in state_of(team, classifier)["labels"]


def test_the_classifier_says_nothing_of_a_page_that_a_colleague_has_answered(team, admin):
    BookSplit.objects.create(project=team.project, book="one", split="train")
    suggest_everywhere(team)
    add(team, "classifier")
    page = next(page for page in reversed(pages_in_random_order(team)) if page.book.identifier == "one")
    ann = team.add("ann")
    admin.patch(team.path, batches_only=True)
    team.batch(admin, ann, source="list", list_text=f"one {page.leaf}", overlap_share=1)
    [task] = team.held_tasks(admin)
    assert served(team, task)["label"]
    team.answer(admin, task, "POETRY")
    assert served(team, team.held_tasks(ann)[0], ann)["label"] is None


def test_an_admin_is_told_why_held_pages_have_no_suggestions(team, admin):
    admin.patch(team.path, overlap_share=1)
    add_list(team)
    tasks = team.held_tasks(admin, preload=2)
    none = {"total": 3, "measuring": 0, "at_random": 0, "overlapped": 0}
    assert team.report("suggesters")["held_pages"] == none | {"at_random": 3}
    admin.patch(team.path + "suggesters/plan/", suggest_on_random_sample=True)
    assert team.report("suggesters")["held_pages"] == none | {"overlapped": 3}
    assert not served(team, tasks[0])["label"]
    suggest_everywhere(team)
    assert team.report("suggesters")["held_pages"] == none
    assert served(team, tasks[0])["label"]
