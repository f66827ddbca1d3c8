"""Filters ignore case and accents, and names ignore case, on either database."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from corpus.actions import collection_named
from corpus.matching import containing, matching
from corpus.models import Book, Collection
from corpus.naming import is_taken, name_key
from tests.support.team import add_book

TITLES = [
    "Émile Zola",
    unicodedata.normalize("NFD", "R. E. Vernède"),
    "Евгений Онегин",
    "ΟΔΥΣΣΕΥΣ",
    "Cæsar's Straße",
    "The o\ufb03ce of Bjørnson",
    "İstanbul",
    "To be, or not\nto be",
    "O\u2019er the rain-\nbow",
    "A train [of] 100% (rain)",
    "春眠不覺曉",
]


@pytest.fixture
def titles_with(database):
    collection = collection_named("Books")
    for number, title in enumerate(TITLES):
        collection.books.create(identifier=number, title=title, page_count=0, scan_count=0)
    return lambda wanted: [TITLES.index(book.title) for book in Book.objects.filter(wanted).order_by("pk")]


def test_filters_ignore_case_accents_and_ligatures(titles_with):
    expected = {
        "émile": [0],
        "zola EMILE": [0],
        "VERNÈDE": [1],
        "Vernede": [1],
        "евгений": [2],
        "Οδυσσεύς": [3],
        "caesar STRASSE": [4],
        "ca stras": [4],
        "office bjornson": [5],
        "istanbul": [6],
        "o'er rainbow": [8],
        "[of] 100% (r": [9],
        "不覺": [10],
        "emilie": [],
        "z.la": [],
        "_": [],
        "\\ ^ ] - $ {": [],
        "s" * 200: [],
        "the office " * 18: [5],
    }
    assert {typed: titles_with(matching(typed, "title")) for typed in expected} == expected
    for place, title in enumerate(TITLES):
        assert titles_with(containing(title, "title")) == [place]
        assert titles_with(matching(f'"{title.upper()}"', "title")) == [place]


def test_quotation_marks_ask_for_whole_words_in_order(titles_with):
    expected = {
        '"to be or not to be"': [7],
        "\u201cnot to be\u201d": [7],
        '"be not"': [],
        '"mile"': [],
        '"verne"': [],
        '"vernede"': [1],
        '"гений"': [],
        '"train" "rain"': [9],
        '"rainbow" the': [8],
        '"zola': [0],
        '""': list(range(len(TITLES))),
    }
    assert {typed: titles_with(matching(typed, "title")) for typed in expected} == expected
    assert titles_with(containing("ot to b", "title")) == [7]
    assert titles_with(containing('"ot to b"', "title")) == []
    assert titles_with(containing("zola emile", "title")) == []


def test_the_library_finds_a_book_without_its_accents(admin):
    collection = add_book("zola", ["A page."], title="Thérèse Raquin")
    add_book("other", ["A page."], title="Germinal")
    for typed in ("THÉRÈSE", "therese"):
        assert admin.get(f"collections/{collection.pk}/books/", q=typed)["total"] == 1


def test_names_that_differ_only_in_case_are_the_same():
    for one, other in [("Études", "e\u0301TUDES"), ("ΟΔΟΣ", "οδος"), ("Straße", "STRASSE"), ("İzmir", "izmir")]:
        assert name_key(one) == name_key(other)
    assert name_key("Études") != name_key("Etudes")


def test_a_collection_is_found_in_any_case(admin):
    first = admin.post("collections/", name="Études")
    assert admin.post("collections/", name="études") == first


def test_names_that_an_older_site_took_as_different_each_keep_their_own(database):
    capital = Collection.objects.create(name="Études")
    small = Collection.objects.create(name="études")
    assert [collection_named(name) for name in ("Études", "études", "ÉTUDES")] == [capital, small, capital]
    assert not is_taken(Collection.objects.all(), "études", but=small.pk)
    assert is_taken(Collection.objects.all(), "ÉTUDES", but=small.pk)


def test_one_name_asked_for_at_once_makes_one_collection(database):
    spellings = ["Études", "études", "ÉTUDES", "éTUDES"]
    start = Barrier(len(spellings))

    def ask(name):
        connection.ensure_connection()
        start.wait()
        try:
            return collection_named(name).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(len(spellings)) as pool:
        assert len(set(pool.map(ask, spellings))) == 1
