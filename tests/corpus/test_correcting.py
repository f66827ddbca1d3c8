"""Correcting text through the API: lines, doubtful words, mending through a book, and who may do it."""

import pytest

from corpus.actions import collection_named, store_book
from corpus.models import Book, Page
from formats.books.reading import BookPage
from formats.ocr.plain_layout import without_layout
from formats.page import build_page, scored
from tests.support.team import Team, add_book

COMMON = "the moon and the sea\nthe moon and the land\n" * 3


@pytest.fixture
def book(admin):
    add_book("odes", ["Tlie rnoon rose\n\nover tlie rnoon's sea", COMMON, COMMON, "a rnoon, a rnoon, harnoon"])
    return Book.objects.get()


def page_path(book, index):
    return f"pages/{book.pages.get(index=index).pk}/"


def texts(book):
    return [page.text for page in book.pages.order_by("index")]


def correct(member, path, base_version, line, text, expect=None):
    return member.post(path + "lines/", expect, base_version=base_version, lines=[{"line": line, "text": text}])


def places_of(member, book, error, **query):
    found = member.get(f"books/{book.pk}/mending/", error=error, **query)["places"]
    return [{name: place[name] for name in ("page", "line", "start", "text")} for place in found]


def test_a_line_is_corrected_once_and_its_history_can_undo_it(admin, book):
    path = page_path(book, 0)
    before = admin.get(path + "lines/")
    assert [line["box"] is not None for line in before["lines"]] == [True, False, True]
    for _ in range(2):
        after = correct(admin, path, 0, 0, "The moon rose")
    assert after["text_version"] == 1
    assert after["lines"][0] == {"text": "The moon rose", "ocr": "Tlie rnoon rose", "box": before["lines"][0]["box"]}
    correct(admin, path, 0, 0, "A moon rose", expect=409)
    correct(admin, path, 0, 7, "No such line", expect=400)

    (version,) = admin.get(path + "versions/")
    assert version["author"] == "admin"
    assert version["changes"] == [{"line": 0, "before": "Tlie rnoon rose", "after": "The moon rose"}]
    assert admin.post(path + "versions/1/undo/")["lines"] == before["lines"]


def test_plain_text_keeps_its_spacing(admin):
    store_book(collection_named("Books"), "plain", [BookPage(1, without_layout("  One\n\n   tvvo\n", 0))], "a")
    lines = correct(admin, f"pages/{Page.objects.get().pk}/", 0, 2, "   two")["lines"]
    assert [line["text"] for line in lines] == ["  One", "", "   two", ""]


def test_a_windows_line_end_is_not_offered_for_editing_and_is_kept(admin):
    store_book(collection_named("Books"), "plain", [BookPage(1, without_layout("One\r\ntvvo\r\n", 0))], "a")
    lines = correct(admin, f"pages/{Page.objects.get().pk}/", 0, 1, "two")["lines"]
    assert [(line["text"], line["ocr"]) for line in lines] == [("One", "One"), ("two", "tvvo"), ("", "")]
    assert Page.objects.get().text == "One\r\ntwo\r\n"


def test_the_vocabulary_finds_misread_words_across_pages(admin, book):
    path = page_path(book, 0)
    found = [(each["line"], each["word"], each["suggestion"]) for each in admin.get(path + "doubtful-words/")]
    assert found == [(0, "Tlie", "The"), (0, "rnoon", "moon"), (2, "tlie", "the")]
    assert admin.get(f"books/{book.pk}/next-doubtful-page/", index=0) == {"index": 3}
    assert admin.get(f"books/{book.pk}/next-doubtful-page/", index=3, backwards=True) == {"index": 0}
    assert admin.get(f"books/{book.pk}/next-doubtful-page/", index=3) == {"index": None}


def test_low_confidence_marks_a_word_until_someone_types_it(admin):
    read = [("Sing", 96), ("hcarken", 41), ("\U0001d505ut", 95), ("w0rd", 90)]
    words = [(word, scored((50 * n, 0, 50 * n + 40, 20), confidence)) for n, (word, confidence) in enumerate(read)]
    store_book(collection_named("Books"), "scored", [BookPage(1, build_page([words], 300, 100))], "a")
    path = f"pages/{Page.objects.get().pk}/"
    found = [(each["start"], each["reason"], each["confidence"]) for each in admin.get(path + "doubtful-words/")]
    assert found == [(5, "confidence", 41), (17, "characters", 90)]
    correct(admin, path, 0, 0, "Sing hearken \U0001d505ut w1rd")
    assert admin.get(path + "doubtful-words/") == []


def test_a_researcher_mends_the_chosen_places_as_one_operation_and_undoes_it(admin, book):
    researcher = Team(admin).add("rita", "researcher")
    before = texts(book)
    assert len(places_of(researcher, book, "rnoon", whole_words=False)) == 5
    first, _left_out, *others = places_of(researcher, book, "rnoon")
    body = {"error": "rnoon", "replacement": "moon", "places": [first, *others]}
    mended = researcher.post(f"books/{book.pk}/mending/", **body)
    assert (mended["places"], mended["changed_since"]) == (3, 0)
    assert texts(book)[::3] == ["Tlie moon rose\n\nover tlie rnoon's sea", "a moon, a moon, harnoon"]
    assert researcher.post(f"books/{book.pk}/mending/", **body) == {"places": 0, "changed_since": 3, "operation": None}

    activity = f"collections/{book.collection_id}/operations/"
    (operation,) = researcher.get(activity)["operations"]
    assert operation["summary"] == "Changed “rnoon” to “moon” in 3 places of odes."
    researcher.post(f"{activity}{operation['id']}/undo/")
    assert texts(book) == before


def test_mending_cannot_reach_another_book_or_add_a_line(admin, book):
    add_book("other", ["rnoon"])
    other = Book.objects.get(identifier="other")
    places = places_of(admin, other, "rnoon")
    assert admin.post(f"books/{book.pk}/mending/", error="rnoon", replacement="moon", places=places)["places"] == 0
    admin.post(f"books/{other.pk}/mending/", 400, error="rnoon", replacement="mo\non", places=places)
    assert texts(other) == ["rnoon"]


def test_an_annotator_sees_the_lines_and_cannot_correct_them(admin, book):
    annotator = Team(admin).add("anna")
    assert not annotator.get(page_path(book, 0) + "lines/")["can_correct"]
    correct(annotator, page_path(book, 0), 0, 0, "Mine", expect=403)
