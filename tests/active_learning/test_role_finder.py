"""A line-roles project's loop: suggestions, draws, corrected poems and retraining."""

import pytest

from active_learning.finder.scores import role_scores
from annotations.models import BookSplit
from corpus.models import Page
from corpus.text_versions.correcting import correct_lines
from poems.corrections.projects import set_page_roles
from poems.models import Finding, FoundRoles, Poem
from poetry_model.finder.network import Finder
from poetry_model.finder.roles import Role
from tests.support.poem_editing import Editor
from tests.support.poems import FERRY, ORCHARD, PROSE, set_in
from tests.support.roles import RoleTeam
from tests.support.team import add_book, run_jobs

ONE_POEM = ["title", "poem-start", *["verse"] * 7]
TWO_POEMS = ["title", "poem-start", *["verse"] * 3, "poem-start", *["verse"] * 3]


@pytest.fixture
def team(admin):
    for book, poem in (("ferry", FERRY), ("orchard", ORCHARD)):
        add_book(book, [set_in(poem, f"THE {book.upper()}."), *(f"{PROSE} {number}." for number in range(5))])
    run_jobs()
    return RoleTeam(admin)


def first_page(book="ferry"):
    return Page.objects.get(book__identifier=book, leaf=1)


def poem_count():
    run_jobs()
    return Poem.objects.filter(book__identifier="ferry").count()


def test_the_suggestion_is_the_finders_whatever_people_have_said_and_is_recorded(team):
    anna = team.add("anna")
    ben = team.add("ben")
    (first,) = team.assign(first_page(), anna)
    assert team.suggested(anna, first) == ONE_POEM
    team.give(anna, first, TWO_POEMS)
    assert poem_count() == 2

    # A later finder has learned Anna's answer.
    Finding.objects.update(model="model 1 of a project")
    FoundRoles.objects.filter(page=first_page()).update(roles=["title", "other", *TWO_POEMS[1:]])
    (second,) = team.assign(first_page(), ben)
    assert team.suggested(ben, second) == ONE_POEM
    team.give(ben, second, ONE_POEM)
    assert team.report("agreement")["helped"] == 2
    assert [row["suggestions_shown"] for row in team.rows()] == [True, True]


def test_a_trained_finder_suggests_nothing_new_on_an_answered_page(team):
    anna = team.add("anna")
    ben = team.add("ben")
    first, second = team.assign(first_page(), anna, ben)
    team.give(anna, first, TWO_POEMS)
    Finding.objects.update(model="model 1 of a project")
    assert team.suggested(ben, second) == []


def test_practice_has_no_suggestion(team):
    anna = team.add("anna")
    ben = team.add("ben")
    (task,) = team.assign(first_page(), anna)
    team.suggested(anna, task)
    team.give(anna, task, ONE_POEM)
    team.decide(task, spans=team.spans(task, ONE_POEM), known=True)
    team.batch(ben, source="practice")
    assert team.suggested(ben, team.held_tasks(ben)[0]) == []


def test_roles_count_in_the_poems_only_while_they_are_settled(team):
    anna = team.add("anna")
    ben = team.add("ben")
    (task,) = team.assign(first_page(), anna)
    team.give(anna, task, TWO_POEMS)
    assert poem_count() == 2
    team.answer(anna, task, "undone", base_revision=1)
    assert poem_count() == 1
    team.give(anna, task, TWO_POEMS, base_revision=2)
    assert poem_count() == 2

    (second,) = team.assign(first_page(), ben)
    team.give(ben, second, ["other", *ONE_POEM[1:]])
    assert poem_count() == 1
    team.admin.post(team.path + "cases/settle/", member=team.ids(anna)[0])
    assert poem_count() == 2
    settling = team.report("operations")["operations"][0]
    team.admin.post(f"{team.path}operations/{settling['id']}/undo/")
    assert poem_count() == 1


def test_only_a_decision_replaces_a_correction_from_the_poem_editor(team):
    set_page_roles(first_page(), [Role(role) for role in ("title", "other", *TWO_POEMS[1:])], team.admin.user)
    anna = team.add("anna")
    (task,) = team.assign(first_page(), anna)
    team.give(anna, task, team.suggested(anna, task))
    assert poem_count() == 2
    team.decide(task, spans=team.spans(task, ONE_POEM))
    assert poem_count() == 1


def test_an_earlier_decision_does_not_replace_a_correction_when_the_text_changes(team):
    anna = team.add("anna")
    (task,) = team.assign(first_page(), anna)
    team.give(anna, task, ONE_POEM)
    team.decide(task, spans=team.spans(task, ONE_POEM))
    assert poem_count() == 1
    Editor(team.admin, first_page().book).open(0, 1).roles({5: "poem-start"})
    correct_lines(first_page(), 0, {0: ""}, team.admin.user)
    team.admin.post(team.path + "retrain/")
    assert poem_count() == 2


def test_a_correction_comes_back_when_the_decision_that_replaced_it_is_undone(team):
    Editor(team.admin, first_page().book).open(0, 1).roles({5: "poem-start"})
    anna = team.add("anna")
    ben = team.add("ben")
    first, second = team.assign(first_page(), anna, ben)
    team.give(anna, first, ONE_POEM)
    team.give(ben, second, ["other", *ONE_POEM[1:]])
    team.admin.post(team.path + "cases/settle/", member=team.ids(anna)[0])
    assert poem_count() == 1
    settling = team.report("operations")["operations"][0]
    team.admin.post(f"{team.path}operations/{settling['id']}/undo/")
    team.give(ben, second, ONE_POEM, base_revision=1)
    assert poem_count() == 2


def test_the_finder_does_not_learn_its_own_roles_from_a_page_that_nobody_reviewed(team):
    def models_after_training():
        team.admin.post(team.path + "retrain/")
        run_jobs()
        return len(team.report("learning")["models"])

    editor = Editor(team.admin, first_page().book).open(0, 1).do("author", text="Ann Lee")
    assert models_after_training() == 0
    editor.do("check")
    assert models_after_training() == 1


def test_the_poems_do_not_show_an_admin_the_answer_to_a_page_that_they_hold(team):
    anna = team.add("anna")
    first, second = team.assign(first_page(), anna, team.admin)
    team.give(anna, first, TWO_POEMS)
    assert poem_count() == 1
    team.give(team.admin, second, TWO_POEMS)
    assert poem_count() == 2


def test_the_most_doubtful_pages_are_served_first_and_each_draw_is_logged(team):
    pages = list(Page.objects.filter(book__identifier="ferry").order_by("leaf"))
    FoundRoles.objects.update(doubt=0)
    for page, doubt in zip(pages, (0.95, 0.2, 0.9, 0.6), strict=False):
        FoundRoles.objects.filter(page=page).update(doubt=doubt)
    set_page_roles(pages[0], [Role.OTHER] * 10, team.admin.user)
    team.admin.patch(team.path + "sampling/", weights={"uncertain": 1})
    run_jobs()
    tasks = team.held_tasks(team.add("anna"), preload=3)
    assert [task["page"]["leaf"] for task in tasks[:3]] == [3, 4, 2]
    draws = team.project.draws.filter(state="served").order_by("pk").values_list("strategy", "model_version", "score")
    assert list(draws) == [("uncertain", 0, 0.9), ("uncertain", 0, 0.6), ("uncertain", 0, 0.2), ("random", None, None)]


def test_labelling_does_not_wait_for_the_finder(admin):
    add_book("ferry", [set_in(FERRY)])
    team = RoleTeam(admin)
    (task,) = team.held_tasks(admin)
    assert team.suggested(admin, task) == []
    team.give(admin, task, TWO_POEMS[1:])
    assert poem_count() == 2


def test_the_finder_learns_from_train_books_is_tested_on_the_others_and_finds_the_poems_again(team):
    BookSplit.objects.create(project=team.project, book="orchard", split="test")
    anna = team.add("anna")
    for book in ("ferry", "orchard"):
        (task,) = team.assign(first_page(book), anna)
        team.give(anna, task, TWO_POEMS)
    for page in Page.objects.filter(leaf=2):
        set_page_roles(page, [Role.NOTE] * len(page.text.split("\n")), team.admin.user)
    for _ in range(2):
        team.admin.post(team.path + "retrain/")
        run_jobs()

    (model,) = team.report("learning")["models"]
    assert (model["pages"], model["books"], model["role_test"]["pages"]) == (2, 1, 2)
    assert model["role_test"]["starter"]["first_lines"] == pytest.approx(2 / 3)
    finder = Finder.from_bytes(team.admin.download(team.path + "models/1/download/"))
    assert finder.card["training_set"] == [["ferry", 1], ["ferry", 2]]

    team.admin.post(team.path + "find-poems/")
    assert poem_count() == 2
    assert {finding.model for finding in Finding.objects.all()} == {f"model 1 of {team.project}"}


def test_a_page_whose_poem_is_on_a_training_page_is_left_out_of_the_scores(admin):
    add_book("ferry", [set_in(FERRY, "THE FERRY."), PROSE])
    add_book("again", [set_in(FERRY, "THE FERRY."), PROSE, set_in(ORCHARD, "THE ORCHARD.")])
    run_jobs()
    team = RoleTeam(admin)
    for book, split in (("ferry", "train"), ("again", "test")):
        BookSplit.objects.update_or_create(project=team.project, book=book, defaults={"split": split})
    for page in Page.objects.exclude(leaf=2):
        set_page_roles(
            page, [Role(role) for role in ("title", "other", "poem-start", "stanza-start", *ONE_POEM[3:])], admin.user
        )
    run_jobs()
    admin.post(team.path + "retrain/")
    run_jobs()
    model = team.report("learning")["models"][0]
    assert (model["role_test"]["pages"], model["reprinted"]) == (1, 1)


def test_a_project_that_learned_only_from_the_poem_editor_can_be_deleted(team):
    set_page_roles(first_page(), [Role.OTHER] * 10, team.admin.user)
    team.admin.post(team.path + "retrain/")
    run_jobs()
    assert len(team.report("learning")["models"]) == 1
    team.admin.send("delete", team.path, expect=204)


def test_a_role_that_no_line_has_gets_no_score():
    scores = role_scores([(Role.POEM_START, Role.VERSE), (Role.VERSE, Role.VERSE), (Role.OTHER, Role.TURN_OVER)])
    assert (scores.first_lines, scores.titles, scores.verse) == (0, None, 0.8)
    assert scores.lines_right == pytest.approx(1 / 3)
