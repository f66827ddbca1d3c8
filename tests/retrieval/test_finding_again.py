"""Search and pooling while, and after, a finder cuts a collection's poems otherwise."""

import json
import random

import pytest

from corpus.models import Book
from jobs.models import Job, Queue
from jobs.running import drain
from poems.models import FormerPoem, Poem
from poems.storing import store_poems
from poetry_model.finder.poems import FoundPoem, Part
from retrieval.indexes.job_kinds import request_reindexing
from retrieval.indexes.updating import is_behind
from retrieval.models import StoredIndex
from tests.support.poems import FERRY, ORCHARD, set_in
from tests.support.searching import POEMS, Jury, add_poems, mark_reprints
from tests.support.team import add_book, run_jobs


@pytest.fixture
def collection(admin):
    return add_poems("odes", list(POEMS.values()))


def find_again(*cuts):
    """Each cut is a poem, as its lines by page. The index is not yet updated."""
    book = Book.objects.get()
    pages = list(book.pages.order_by("index"))
    found = []
    for cut in cuts:
        text = "\n".join(pages[page].text.split("\n")[line] for page, lines in cut.items() for line in lines)
        found.append(FoundPoem("", text, 1, False, [Part(page, lines) for page, lines in cut.items()]))
    store_poems(book.pk, [page.pk for page in pages], found, "another finder")
    request_reindexing(book.collection_id, "poems")


def search(admin, collection, **query):
    return admin.get(f"collections/{collection.pk}/search/", ranker="bm25", **query)["hits"]


def names(hits):
    return [hit["name"] for hit in hits]


def test_search_goes_on_while_the_index_is_behind(admin, collection):
    grief = search(admin, collection, q="sorrow")[0]
    find_again({0: [0, 1], 1: [0, 1]}, {2: [0, 1]}, {3: [0]})
    assert names(search(admin, collection, q="sorrow")) == ["odes/1/0+4", "odes/3/0+2"]
    assert names(search(admin, collection, q="winter")) == ["odes/1/0+4"]
    assert names(search(admin, collection, like=grief["id"])) == ["odes/3/0+2"]
    assert names(search(admin, collection, q="soap shilling grocers sailor", limit=1)) == ["odes/4/0+1"]
    find_again({0: [0, 1]}, {2: [0, 1]})
    assert names(search(admin, collection, q="rain")) == ["odes/1/0+2"]


def test_a_poem_that_is_found_as_before_keeps_its_id_and_its_reprints(admin, collection):
    mark_reprints(("odes", 3), ("odes", 4))
    before = list(Poem.objects.filter(number__in=[3, 4]).order_by("number").values_list("pk", "reprint"))
    find_again({0: [0]}, {0: [1]}, {1: [0]}, {2: [0, 1]}, {3: [0, 1]})
    assert list(Poem.objects.filter(number__in=[4, 5]).order_by("number").values_list("pk", "reprint")) == before
    rows = admin.download(f"collections/{collection.pk}/export/poems.jsonl").splitlines()
    assert [json.loads(row)["number"] for row in rows] == [1, 2, 3, 4, 5]


def test_the_index_catches_up_with_any_change(admin, collection):
    choose = random.Random(1)
    for _ in range(8):
        cuts = [{page: choose.choice([[0], [0, 1]])} for page in range(len(POEMS)) if choose.random() < 0.8]
        find_again(*cuts)
        run_jobs()
        stored = StoredIndex.objects.get()
        assert (is_behind(stored), stored.documents) == (False, len(cuts))
        assert bool(search(admin, collection, q="grocers")) == ({5: [0, 1]} in cuts)
    assert FormerPoem.objects.count() <= 2 * len(POEMS)


@pytest.mark.parametrize("copies_kept", [True, False], ids=["copied", "lost before copies were kept"])
def test_pooling_deeper_gives_judges_the_poems_that_were_ranked(admin, collection, copies_kept):
    find_again({0: [0, 1]}, {1: [1], 2: [0, 1]}, {5: [0, 1]})
    run_jobs()
    ranked = {poem.text for poem in Poem.objects.all()}
    jury = Jury(admin)
    jury.send("queries/", "sorrow")
    admin.post(jury.path + "pool/", methods=[{"ranker": "bm25"}], depth=1)
    run_jobs()
    find_again({0: [0]}, {2: [1]})
    if not copies_kept:
        FormerPoem.objects.all().delete()
    admin.post(jury.path + "pool/", methods=[{"ranker": "bm25"}], depth=10)
    run_jobs()
    assert {each.passage.text for each in jury.project.candidates.all()} == ranked


def test_a_run_of_documents_downloaded_earlier_is_taken(admin, collection):
    jury = Jury(admin)
    jury.send("queries/", "sorrow")
    find_again({0: [0]})
    jury.send("runs/", "1 Q0 odes/1/0+2 1 1 mine")
    run_jobs()
    assert jury.project.passages.get().text == POEMS["grief"]


def test_pooling_waits_for_the_index(admin, collection):
    jury = Jury(admin)
    jury.send("queries/", "ferry")
    admin.post(jury.path + "pool/", methods=[{"ranker": "bm25"}])
    find_again({2: [0]}, {2: [1]})
    drain(Queue.IMPORTS)
    assert "waits until the collection has been read" in jury.report("pool")["job"]["message"]
    run_jobs()
    assert jury.project.runs.get().ranking == {"1": ["odes/3/0+1"]}


def test_pooling_waits_for_a_book_whose_poems_are_being_found(admin, collection):
    jury = Jury(admin)
    jury.send("queries/", "robin")
    admin.post(jury.path + "pool/", methods=[{"ranker": "bm25"}])
    add_book("late", [set_in(FERRY, "THE FERRY."), set_in(ORCHARD, "THE ORCHARD.")])
    assert Job.objects.filter(kind="find_poems", finished_at=None).exists()
    run_jobs()
    assert jury.project.passages.get().title == "THE ORCHARD."
