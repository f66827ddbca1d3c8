import uuid

import pytest

from corpus.correcting.mending import MENDING
from corpus.models import Book, Page
from corpus.text_versions.correcting import correct_lines, correct_pages, undo_version
from corpus.text_versions.new_ocr import store_new_ocr
from operations.recording import record
from poems.corrections.projects import drop_page_roles, set_page_roles
from poems.models import Correction, FoundRoles
from tests.support.poem_editing import PAGES, ROLES, Editor, add_anthology, find, ocr_fields, roles_of
from tests.support.team import Member, Team, run_jobs


@pytest.fixture
def book(admin):
    return add_anthology()


@pytest.fixture
def editor(admin, book):
    return Editor(admin, book)


@pytest.fixture
def colleague(book):
    return Editor(Member("bea", is_superuser=True), book)


def outline(book):
    """Each poem's title and number of lines."""
    poems = book.poems.order_by("number")
    return [(poem.title, sum(len(part.lines) for part in poem.parts.all())) for poem in poems]


def column(book, name):
    return list(book.poems.order_by("number").values_list(name, flat=True))


FOUND = [("THE FERRY", 4), ("THE ORCHARD", 6), ("", 2), ("EVENING", 2)]


def test_a_split_and_a_join_take_effect_at_once_and_the_editor_stays_on_its_poem(book, editor):
    editor.open(0, 1).roles({3: "poem-start"})
    assert outline(book) == [("THE FERRY", 2), ("", 2), *FOUND[1:]]
    assert editor.poem["title"] == "THE FERRY"
    editor.open(0, 6).do("join")
    assert outline(book) == [("THE FERRY", 2), ("", 2), ("THE ORCHARD", 8), ("EVENING", 2)]
    assert (editor.poem["title"], editor.poem["number"]) == ("THE ORCHARD", 3)
    editor.undo().undo()
    assert outline(book) == FOUND


def test_ends_move_within_a_poem_and_across_pages(book, editor):
    editor.open(0, 1).do("move-end", line=3).do("move-start", line=2)
    assert outline(book)[0] == ("THE FERRY", 2)
    editor.open(0, 6, show=2).do("move-end", line=1)
    assert outline(book)[1:] == [("THE ORCHARD", 7), ("", 1), ("EVENING", 2)]
    editor.open(0, 6).do("move-end", expect=400, line=2)


def test_a_first_line_marked_as_a_title_does_not_join_two_poems(book, editor):
    editor.open(2, 1).roles({1: "title"})
    assert outline(book)[1:3] == [("THE ORCHARD", 6), ("A sailor loved the ocean wave,", 1)]


def test_a_missed_poem_is_added_from_a_page_that_has_none(book, editor):
    assert editor.open(3, 0).poem is None
    editor.roles({0: "title", 1: "poem-start", 2: "verse"})
    assert (editor.poem["title"], editor.poem["number"]) == ("A MISSED SONG", 5)


def test_corrections_survive_a_finder_that_finds_nothing(book, editor):
    editor.open(0, 1).do("title", text="The  Ferry").do("author", text="A. Poet").do("check")
    editor.open(2, 1).do("not-a-poem")
    find(book, ["oooooooo", "ooooo", "oooooo", "ooo"])
    first = book.poems.get(number=1)
    assert (first.title, first.author, first.author_source) == ("The Ferry", "A. Poet", "person")
    assert (first.checked_by.username, outline(book)[-1]) == ("admin", ("EVENING", 2))
    find(book, ROLES)
    assert [title for title, _ in outline(book)] == ["The Ferry", "THE ORCHARD", "EVENING"]


@pytest.mark.parametrize("rejected", ["rpvvv", "rvvvv", "ooooo"])
def test_a_new_finder_does_not_carry_a_poem_across_what_people_said_is_no_poem(book, editor, rejected):
    find(book, ["tpvfvtpv", "rpvvv", "rootpv", "ooo"])
    editor.open(1, 1).do("not-a-poem")
    find(book, ["tpvfvtpv", rejected, "rvvtpv", "ooo"])
    assert outline(book) == [("THE FERRY", 4), ("THE ORCHARD", 2), ("", 2), ("EVENING", 2)]
    editor.open(0, 6).do("join")
    find(book, ["tpvfvtpv", rejected, "rpvtpv", "ooo"])
    assert outline(book)[1] == ("THE ORCHARD", 4)


def test_a_new_finder_keeps_a_poem_whole_across_a_line_that_people_took_out_of_it(book, editor):
    editor.open(0, 6).roles({7: "other"})
    find(book, ROLES)
    assert outline(book)[1] == ("THE ORCHARD", 5)


def test_a_line_stands_in_its_poem_as_a_person_typed_it(book, editor):
    typed = {1: "THE FERRY leaves the shore ~", 2: "| And takes the light;"}
    correct_lines(book.pages.get(index=0), 0, typed, editor.member.user)
    assert editor.open(0, 1).poem["text"].split("\n")[:2] == list(typed.values())


def test_a_poem_keeps_its_details_when_it_starts_where_a_removed_poem_did(book, editor):
    editor.open(2, 4).do("title", text="Dusk").do("author", text="Ann Lee").do("check")
    editor.open(2, 1).do("title", text="The Sailor").do("author", text="Tom Gray").do("not-a-poem")
    poem = editor.open(2, 4).do("move-start", line=1).poem
    assert (poem["title"], poem["author"], poem["checked_by"]) == ("Dusk", "Ann Lee", "admin")
    assert poem["changed_since_check"]
    editor.undo().undo()
    assert (column(book, "title")[2:], column(book, "author")[2:]) == (["The Sailor", "Dusk"], ["Tom Gray", "Ann Lee"])


def test_a_poem_does_not_get_the_details_of_a_removed_poem_whose_lines_it_takes(editor):
    editor.open(2, 1).do("title", text="The Sailor").do("author", text="Tom Gray").do("not-a-poem")
    poem = editor.open(2, 4).do("move-start", line=1).poem
    assert (poem["title"], poem["author"]) == ("", "")


def test_a_checked_poem_keeps_its_bounds_and_author_on_pages_that_nobody_changed(book, editor):
    editor.open(0, 6).do("check")
    checked = book.poems.values("pk", "text", "title", "author", "checked_by").get(number=2)
    find(book, ["opvvvvvv", "vvpvv", "avvvvv", "ooo"])
    assert book.poems.values(*checked).get(number=2) == checked


def test_a_check_says_when_someone_else_has_changed_the_poem(book, editor, colleague):
    editor.open(0, 1).do("check")
    page = book.pages.get(index=0)
    correct_lines(page, 0, {1: "The ferry leaves the shore at ten,"}, editor.member.user)
    assert (editor.open(0, 1).poem["changed_since_check"], "at ten" in editor.poem["text"]) == (False, True)

    correct_lines(page, 1, {2: "And takes the evening's light;"}, colleague.member.user)
    assert (editor.open(0, 1).poem["checked_by"], editor.poem["changed_since_check"]) == ("admin", True)
    assert [editor.listed(checked=value) for value in ("yes", "changed")] == [[], [1]]
    undo_version(page, 2, colleague.member.user)
    assert editor.listed(checked="yes") == [1]

    colleague.open(0, 6).roles({5: "other"})
    assert editor.listed(checked="yes") == [1]
    colleague.open(0, 1).do("title", text="Another")
    assert editor.listed(checked="changed") == [1]


def test_a_poem_stays_checked_when_its_checker_undoes_a_mending(admin, book, editor):
    editor.open(0, 1).do("check")
    mending = record(book.collection.job_subject, MENDING, "A mending", admin.user)
    correct_pages(book, {book.pages.get(index=0): {2: "And takes the light;"}}, admin.user, mending)
    admin.post(f"collections/{book.collection_id}/operations/{mending.pk}/undo/")
    run_jobs()
    assert ("And takes the light;" in editor.open(0, 1).poem["text"], editor.listed(checked="yes")) == (False, [1])


def test_lines_that_its_checker_adds_to_a_poem_are_not_taken_as_checked(editor):
    editor.open(0, 1).do("check").open(0, 1).do("join")
    assert editor.poem["changed_since_check"]


def test_a_typed_title_follows_its_poem_and_is_not_given_to_the_poem_before(book, editor):
    editor.open(2, 1).do("title", text="The Sailor").do("move-start", line=2)
    assert column(book, "title")[2] == "The Sailor"
    editor.open(0, 6).do("join")
    assert column(book, "title") == ["THE FERRY", "THE ORCHARD", "EVENING"]
    editor.undo()
    assert column(book, "title")[2] == "The Sailor"


def test_an_author_reaches_the_following_poems_until_another_is_set(admin, book, editor):
    assert editor.open(0, 1).poem["following_with_its_author"] == 3
    editor.do("author", text="Ann Lee", following=3)
    editor.open(2, 1).do("author", text="Tom Gray", following=1)
    editor.open(0, 6).roles({7: "poem-start"})
    assert column(book, "author") == ["Ann Lee"] * 3 + ["Tom Gray"] * 2
    assert editor.listed(author="gray", author_source="person") == [4, 5]
    credits = admin.get(f"books/{book.pk}/poems/2/")["corrections"]
    assert {(each["by"], each["what"]) for each in credits} >= {("admin", "author")}
    editor.do("author", expect=400, text="Ann Lee", following=4)


def test_removing_a_poem_does_not_count_as_correcting_its_neighbours(admin, book, editor):
    editor.open(2, 1).do("not-a-poem")
    assert [admin.get(f"books/{book.pk}/poems/{number}/")["corrections"] for number in (2, 3)] == [[], []]
    editor.open(0, 1).roles({1: "other"})
    assert [each["what"] for each in admin.get(f"books/{book.pk}/poems/1/")["corrections"]] == ["lines"]


def test_a_change_made_on_an_old_view_is_refused_and_one_to_another_poem_is_not(book, editor, colleague):
    editor.open(2, 1)
    colleague.open(0, 1).roles({3: "poem-start"})
    editor.do("title", text="The Sailor")
    assert (editor.poem["number"], column(book, "title")[3]) == (4, "The Sailor")

    colleague.open(2, 1).do("author", text="Tom Gray")
    editor.do("check", expect=409)
    colleague.roles({2: "note"})
    editor.roles({2: "stanza-start"}, expect=409)


def test_a_retry_saves_once(book, editor):
    body = {"id": str(uuid.uuid4()), "action": "join", "poem": editor.open(0, 1).poem["stamp"]}
    first, again = (editor.member.post(editor.route, **body) for _ in range(2))
    assert (first, len(outline(book))) == (again, 3)


def test_an_earlier_change_is_undone_without_the_later_ones_on_its_page(book, editor, colleague):
    editor.open(0, 1).roles({3: "poem-start"})
    colleague.open(0, 6).roles({5: "other"})
    editor.undo()
    assert outline(book)[:2] == [("THE FERRY", 4), ("", 6)]
    changes = [(each["by"], each["undone_by"]) for each in editor.state["corrections"]]
    assert changes == [("bea", None), ("admin", "admin")]

    editor.do("title", text="One")
    colleague.open(0, 1).do("title", text="Two")
    editor.undo(expect=409)


def test_a_projects_roles_count_until_the_editor_or_the_project_changes_them(admin, book, editor):
    project = Team(admin).project
    page = book.pages.get(index=3)
    assert set_page_roles(page, roles_of("tpv"), admin.user, project)
    assert outline(book)[-1] == ("A MISSED SONG", 2)
    editor.open(3, 1).roles({0: "other"})
    assert not set_page_roles(page, roles_of("tpv"), admin.user, project)
    assert outline(book)[-1] == ("", 2)
    editor.undo()
    assert drop_page_roles(page, project)
    assert outline(book) == FOUND


def test_poems_stored_without_roles_open_and_can_be_edited(book, editor):
    texts = column(book, "text")
    FoundRoles.objects.all().delete()
    assert editor.open(0, 1).state["roles"] == roles_of(ROLES[0])
    editor.do("title", text="The Ferry")
    assert (column(book, "text"), outline(book)[1:]) == (texts, FOUND[1:])


def test_a_corrected_title_and_author_reach_search(admin, book, editor):
    editor.open(2, 1).do("title", text="Zanzibar").do("author", text="Quiller")
    run_jobs()
    for word in ("zanzibar", "quiller"):
        assert [hit["poem"] for hit in admin.get(f"collections/{book.collection_id}/search/", q=word)["hits"]] == [3]


def test_the_list_filters_by_year_and_ocr_quality_and_each_page_has_a_figure(admin, book, editor):
    Book.objects.update(year=1922)
    assert [editor.listed(year_from=1900, year_to=year) for year in (1921, 1922)] == [[], [1, 2, 3, 4]]
    assert (editor.listed(max_ocr_quality=0.9), editor.listed(min_ocr_quality=0.95)) == ([3, 4], [1, 2])
    assert [page["ocr_quality"] < 0.9 for page in admin.get(f"books/{book.pk}/ocr-quality/")] == [0, 0, 1, 0]


@pytest.mark.parametrize(
    "body",
    [
        {"action": "join"},
        {"action": "roles", "page": 9, "text_version": 0, "changes": [{"line": 0, "was": "other", "role": "title"}]},
        {"action": "roles", "page": 0, "text_version": 0, "changes": [{"line": 99, "was": "other", "role": "title"}]},
    ],
)
def test_a_malformed_correction_is_refused(editor, body):
    editor.member.post(editor.route, expect=400, **body)
    assert not Correction.objects.exists()


def test_following_poems_keep_a_typed_author_whatever_becomes_of_the_first(book, editor):
    editor.open(0, 1).do("author", text="Ann Lee", following=2).do("author", text="Tom Gray")
    assert column(book, "author") == ["Tom Gray", "Ann Lee", "Ann Lee", ""]
    editor.do("not-a-poem")
    assert column(book, "author") == ["Ann Lee", "Ann Lee", ""]


def test_a_line_marked_as_the_title_outranks_what_was_typed_before_even_on_a_checked_poem(editor):
    editor.open(2, 1).do("title", text="Typed").do("check").open(2, 1).roles({1: "title"})
    assert (editor.poem["title_is_typed"], editor.poem["title"][:8]) == (False, "A sailor")
    assert editor.undo().poem["title"] == "Typed"
    assert editor.do("title", text=None).poem["title"] == ""


def test_a_stanza_keeps_its_break_when_its_first_line_is_taken_out(editor):
    assert editor.open(0, 1).roles({3: "other"}).state["roles"][3:5] == ["other", "stanza-start"]


def test_corrections_follow_their_lines_through_new_ocr(admin, book, editor):
    editor.open(0, 1).roles({3: "poem-start"}).do("title", text="The Ferry").do("check")
    editor.open(0, 6).do("check")
    pages = [["A SPECK", *PAGES[0]], [*PAGES[1][:-1], "To sing that it is very late."], *PAGES[2:]]
    read = [Page(index=index, **ocr_fields("\n".join(lines))) for index, lines in enumerate(pages)]
    store_new_ocr(book, read, record(book.collection.job_subject, "import", "New OCR", admin.user))
    for _ in ("before the finder reads it", "and after"):
        assert outline(book)[:3] == [("The Ferry", 2), ("", 2), ("THE ORCHARD", 6)]
        assert (editor.listed(checked="yes"), editor.listed(checked="changed")) == ([1], [3])
        run_jobs()
