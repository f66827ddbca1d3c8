"""Search and sampling in collections that are not all English."""

from pathlib import Path

import numpy as np
import pytest
from django.core.files.storage import default_storage

from active_learning.profiles.cache import book_profile
from active_learning.profiles.terms import has_any, term_ids
from active_learning.sampling.strategies.expansion import relevance_model
from corpus.actions import describe_book
from corpus.models import Book
from formats.metadata import Metadata
from formats.search_terms import terms_of
from jobs.models import Job
from retrieval.indexes.loading import load_search_space
from retrieval.indexes.updating import is_behind
from retrieval.models import SearchResource, StoredIndex
from retrieval.resources.tables import lexicon_from, store_table
from tests.support.searching import add_poems
from tests.support.team import run_jobs

ENGLISH = [
    "The war is over and the soldiers die no more\nThey walk through Paris to the river shore",
    "My love has left the houses of the town\nAnd all my love is weary, lying down",
]
GERMAN = [
    "Die Häuser stehen still, es war in Paris Nacht\nUnd die Kinder haben an den Frühling gedacht",
    "Der Tod geht leise durch den Wald der Nacht\nDie Blätter fallen, und es wird schon kalt",
    "Sie sang the love, ein fremdes Lied am Meer\nUnd niemand wusste, wo es käme her",
]


@pytest.mark.parametrize(
    ("language", "same"),
    [
        ("de", ["die Häuser", "des Hauses", "HAUS"]),
        ("fr", ["l’amour", "des amours", "qu'amour"]),
        ("fr", ["les rivières", "riviere"]),
        ("it", ["dell'anima", "le anime"]),
        ("ru", ["весёлый", "весёлые", "и веселой"]),
        ("el", ["ἄνθρωπος", "ανθρώπου"]),
        ("la", ["Roma", "romā"]),
    ],
)
def test_forms_of_a_word_are_one_term(language, same):
    [term] = {term for text in same for term in terms_of(text, language).elements()}
    assert term not in terms_of(" ".join(same))


@pytest.fixture
def search(admin):
    add_poems("en", ENGLISH * 2)
    collection = add_poems("de", GERMAN)

    def found(query):
        """Each hit's book and its highlighted words."""
        hits = admin.get(found.route, q=query, ranker="likelihood")["hits"]
        return [
            (hit["name"][:2], *(piece["text"] for line in hit["excerpt"]["lines"] for piece in line if piece["lit"]))
            for hit in hits
        ]

    found.route = f"collections/{collection.pk}/search/"
    return found


def test_each_book_is_searched_in_its_own_language(admin, search):
    assert search("Haus") == [("de", "Häuser")]
    assert search("der Tod") == [("de", "Tod")]
    assert admin.get(search.route, q="der Tod")["unsearched"] == ["der"]
    assert search("the war") == search("war") == [("en", "war")] * 2
    assert search("soldier die") == [("en", "soldiers", "die")] * 2
    assert search("die Kinder") == [("de", "Kinder")]
    assert {book for book, _ in search("Paris")} == {"en", "de"}
    assert [book for book, *_ in search("love")] == ["en", "en", "de"]
    assert search("und es") == [("de", "und es")]

    [hit] = admin.get(search.route, q="Haus", ranker="bm25")["hits"]
    page = hit["excerpt"]["page"]
    assert page["book"]["language"] == "de"
    assert admin.get(f"pages/{page['id']}/lit/", q="die Haus")["boxes"] == hit["excerpt"]["asked_boxes"]
    assert admin.get(search.route, like=hit["id"], ranker="bm25")["hits"][0]["name"].startswith("de")


def test_metadata_outranks_the_text_and_an_older_index_catches_up(search, django_capture_on_commit_callbacks):
    book = Book.objects.get(identifier="de")
    assert term_ids(["haus"]) in book_profile(book.pk).terms
    with django_capture_on_commit_callbacks(execute=True):
        describe_book(book, Metadata(language="en"), overwrite=True)
    run_jobs()
    assert search("Haus") == []
    assert term_ids(["haus"]) not in book_profile(book.pk).terms

    # As release 0.1.0 left them:
    Book.objects.update(language="", text_language=None)
    StoredIndex.objects.update(languages=None, language_sizes={})
    assert search("soldier") == [("en", "soldiers")] * 2
    assert is_behind(StoredIndex.objects.get())
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert search("Haus") == [("de", "Häuser")]
    assert term_ids(["haus"]) in book_profile(book.pk).terms
    stored = StoredIndex.objects.get()
    assert (is_behind(stored), len(load_search_space(stored).index)) == (False, 7)


FEELINGS = "Blätter\tsadness\t1\nTode\tsadness\t1\nKinder\tjoy\t1\nFrühling\tjoy\t1"


def store_lexicon(lexicon):
    collection = Book.objects.get(identifier="de").collection
    resource = SearchResource(collection=collection, kind="lexicon", name="feelings.tsv")
    store_table(Job.objects.create(kind="import_resource"), resource, lexicon)
    return resource


def test_a_german_lexicon_that_release_0_2_0_stored_still_ranks(admin, search):
    """That release gave its words English stems, and recorded no language."""
    path = Path(default_storage.path(store_lexicon(lexicon_from(FEELINGS)).table))
    with np.load(path) as arrays:
        released = {name: arrays[name] for name in arrays if name != "language"}
    np.savez(path, **released)

    def first_lines(query):
        hits = admin.get(search.route, q=query, ranker="emotions")["hits"]
        return ["".join(piece["text"] for piece in hit["excerpt"]["lines"][0]) for hit in hits]

    assert first_lines("Wald")[0].startswith("Der Tod")
    assert first_lines("Wald")[-1].startswith("Die Häuser")
    assert first_lines("Haus")[0].startswith("Die Häuser")
    assert first_lines("Haus")[-1].startswith("Der Tod")


@pytest.mark.parametrize(
    ("books", "language"), [(["de"], "de"), (["en", "de", "de"], "de"), (["en", "en", "de"], "en")]
)
def test_a_lexicon_too_short_to_tell_has_the_language_of_most_books(books, language):
    assert lexicon_from(FEELINGS, books).language == language


def test_sampling_stems_and_stops_words_by_language():
    model = relevance_model([("die Häuser und das Haus", "de"), ("they die", "en")], english_stop_words=["they"])
    assert model == {"haus": 2 / 5, "die": 1 / 2}
    assert has_any("Gedicht", "de", "Aus den Gedichten")
    assert has_any("poetry", "de", "German poetries")
