import subprocess
import sys
import uuid

import numpy as np
import pytest
from django.core.files.storage import default_storage

from corpus.models import Page
from jobs.models import Job, Queue
from jobs.running import drain
from poems.models import Poem
from retrieval.indexes import updating
from retrieval.indexes.loading import load_search_space
from retrieval.models import StoredIndex
from tests.support.searching import POEMS, add_poems, mark_reprints, tiny_encoder
from tests.support.team import Team, add_book, run_jobs

SUBJECTS = {"grief": "woe mourn", "sea": "ship", "soap": "grocer", "winter": "cold", "heart": "bold"}
TAGGED = "text,tags\n" + "".join(
    f"{tag if n < 2 else ''} {words} {n},{tag}\n" for tag, words in SUBJECTS.items() for n in range(5)
)


@pytest.fixture
def search(admin):
    collection = add_poems("old odes", list(POEMS.values()), creator="Gray, Ann", year=1850)

    def names(q="", **query):
        return [hit["name"] for hit in admin.get(names.route, q=q, **query)["hits"]]

    names.route = f"collections/{collection.pk}/search/"
    return names


def import_resource(admin, search, kind, content, **fields):
    upload = str(uuid.uuid4())
    admin.client.put(f"/api/uploads/{upload}/?path=resource.csv", content, content_type="application/octet-stream")
    job = admin.post(search.route + "aids/", kind=kind, upload=upload, **fields)
    drain(Queue.IMPORTS)
    return Job.objects.get(pk=job["id"]).message


def test_a_result_has_its_lines_and_its_words_highlighted_on_the_page(admin, search):
    found = admin.get(search.route, q="Sorrows", limit=1)
    (hit,) = found["hits"]
    assert (found["ranker"], found["more"], hit["name"], hit["poem"]) == ("expansion", True, "old%20odes/1/0+2", 1)
    lines = hit["excerpt"]["lines"]
    assert "\n".join("".join(piece["text"] for piece in line) for line in lines) == POEMS["grief"]
    assert [piece["text"] for line in lines for piece in line if piece["lit"] == "asked"] == ["sorrow"] * 2
    page = Page.objects.get(leaf=1).with_layout()
    assert hit["excerpt"]["asked_boxes"] == [page.boxes[n].tolist() for n, w in enumerate(page.words) if w == "sorrow"]
    assert search("sorrow", offset=1, limit=2) == search("sorrow")[1:3]
    assert search("the and thou") == search("zebra") == []
    admin.get(search.route, expect=400, q=" ")


def test_a_query_of_stop_words_is_found_word_for_word(admin, search):
    add_poems("plays", ["To be, or not\nto be: that is the question", "Not to be or to be"])
    found = admin.get(search.route, q="to be or not to be")
    (hit,) = found["hits"]
    assert (hit["name"], found["words_found"], found["phrase"]) == ("plays/1/0+2", True, True)
    lit = [piece["text"] for line in hit["excerpt"]["lines"] for piece in line if piece["lit"]]
    assert lit == ["To be, or not", "to be"]
    assert search("to be or not to be", book="odes") == []


def test_filters_ignore_accents_and_poems_found_takes_whole_words(admin, search):
    collection = add_poems("war", ["The train of sorrow", "Rain, and sorrow"], creator="R. E. Vernède", title="Émaux")
    for author in ("VERNÈDE", "Vernede"):
        assert len(search("sorrow", author=author, book="émaux", ranker="bm25")) == 2

    def openings(q):
        return [poem["opening"] for poem in admin.get(f"collections/{collection.pk}/poems/", q=q)["poems"]]

    assert len(openings("vernede rain")) == 2
    assert openings('vernede "rain"') == openings('vernede "rain and sorrow"') == ["Rain, and sorrow"]


def test_the_index_follows_its_books_and_reads_each_once(admin, search, monkeypatch):
    read = []
    documents_of = updating.documents_of
    monkeypatch.setattr(updating, "documents_of", lambda unit, book: read.append(book) or documents_of(unit, book))
    for number in range(8):
        add_poems(f"new{number}", [f"The zebra number{number} runs"], year=1900 + number, creator="Blake")
    stored = StoredIndex.objects.get()
    assert (len(read), stored.documents, len(search("zebra", ranker="bm25"))) == (8, 14, 8)
    assert len(default_storage.listdir(stored.folder)[0]) == len(stored.segments) <= 3
    assert isinstance(load_search_space(stored).index.segments[0].term_rows.base, np.memmap)
    assert search("zebra", from_year=1902, to_year=1902) == search("zebra", book="NEW2") == ["new2/1/0+1"]
    assert search("zebra sorrow", author="ann gray", ranker="bm25") == search("sorrow", ranker="bm25")

    admin.send("delete", f"books/{read[3]}/")
    assert "new3/1/0+1" not in search("zebra")
    run_jobs()
    assert (len(read), StoredIndex.objects.get().documents) == (8, 13)


def test_reprints_are_one_result_and_more_like_this_leaves_them_out(admin, search):
    add_poems("selections", [POEMS["grief"]], year=1900)
    mark_reprints(("old odes", 1), ("selections", 1))
    first, *others = admin.get(search.route, q="sorrow", ranker="likelihood")["hits"]
    assert (first["printings"], len(others)) == (2, 2)
    assert search("sorrow", from_year=1900) == ["selections/1/0+2"]
    alike = search(like=first["id"])
    assert "old%20odes/2/0+2" in alike[:2]
    assert not {"old%20odes/1/0+2", "selections/1/0+2"} & {*alike}


def test_a_result_counts_the_books_of_its_work_and_not_its_fragments(admin, search):
    add_poems("selections", [POEMS["grief"], POEMS["grief"]], year=1900)
    mark_reprints(("old odes", 1), ("selections", 1), ("selections", 2))
    Poem.objects.filter(reprint__isnull=False).update(work=Poem.objects.earliest("pk").work)
    first = admin.get(search.route, q="sorrow", ranker="likelihood")["hits"][0]
    assert (first["printings"], first["books"]) == (3, 2)


def test_pages_are_indexed_when_first_searched_and_copies_fold(admin, search):
    long = " ".join(POEMS.values())
    add_poems("twice", [long, long + " again"])
    assert "being indexed" in admin.get(search.route, expect=409, q="soap", unit="pages")["detail"]
    run_jobs()
    hits = admin.get(search.route, q="soap", unit="pages", ranker="bm25")["hits"]
    assert [(hit["name"], hit["printings"]) for hit in hits] == [("old%20odes/6", 1), ("twice/1", 2)]


def test_a_sentence_model_becomes_the_default_and_encodes_only_what_is_new(admin, search, settings, tmp_path):
    assert "sentence model" in admin.get(search.route, expect=400, q="grave", ranker="fusion")["detail"]
    settings.SEARCH_MODEL = tiny_encoder(tmp_path / "model")
    assert admin.get(search.route, q="grave")["ranker"] == "expansion"
    run_jobs()
    assert admin.get(search.route, q="grave")["ranker"] == "fusion"
    assert search("grave")[0] == "old%20odes/2/0+2"
    assert search("grave").index("old%20odes/5/0+2") < search("grave").index("old%20odes/4/0+2")
    add_poems("more", ["Ship, ocean, wave"] * 3)
    assert [name[:4] for name in search("ferry", ranker="embeddings")[:5]].count("more") == 3
    assert admin.get(search.route + "rankers/")["encoded"] == 9


def test_a_model_that_cannot_be_had_is_reported_once_and_words_still_work(admin, search, settings, tmp_path):
    settings.SEARCH_MODEL = str(tmp_path)
    for _ in range(2):
        assert search("sorrow")
        drain(Queue.TRAINING)
    (job,) = admin.get(search.route + "rankers/")["jobs"]
    assert (job["state"], Job.objects.filter(kind="fetch_encoder").count()) == ("failed", 1)
    assert "nor a model's folder" in job["message"]


def test_a_lexicon_and_tagged_poems_bring_their_rankers(admin, search):
    assert "needs a lexicon" in admin.get(search.route, expect=400, q="grave", ranker="emotions")["detail"]
    assert import_resource(admin, search, "lexicon", b"woe\tsadness\t1\ngrief\tsadness\tx\nlove\tjoy\t1").startswith(
        "resource.csv: line 2"
    )
    assert import_resource(admin, search, "lexicon", b"woe\tsadness\t1\ngrief\tsadness\t1\nlove\tjoy\t1").startswith(
        "3 stems"
    )
    assert "old%20odes/5/0+2" in search("grave", ranker="emotions")[:2]
    assert import_resource(admin, search, "tagged-poems", TAGGED).startswith("25 poems in 5 categories")
    assert search("sorrow", ranker="combination")[0] == "old%20odes/1/0+2"
    assert "old%20odes/5/0+2" in search("grave", ranker="categories")[:3]


def test_the_pages_that_the_combination_expands_from_are_indexed_when_it_needs_them(admin, search):
    source = add_book("essays", ["Grief and sorrow", "The sea"], collection="Prose")
    assert import_resource(admin, search, "tagged-poems", TAGGED, source=source.pk).startswith("25 poems")
    StoredIndex.objects.filter(collection=source).delete()  # as after a restore
    admin.get(search.route, expect=409, q="sorrow", ranker="combination")
    run_jobs()
    assert search("sorrow", ranker="combination")[0] == "old%20odes/1/0+2"


def test_results_become_a_batch_and_annotators_cannot_search(admin, search):
    team = Team(admin)
    anna = team.add("anna")
    pages = admin.get(search.route + "pages/", q="sorrow", ranker="bm25", project=team.project.pk, results=2)[
        "page_ids"
    ]
    team.batch(anna, source="list", page_ids=pages, search="sorrow")
    assert team.work(anna, ["POETRY"])[0]["page"]["text"] == POEMS["grief"]
    assert (len(pages), team.rows()[0]["query"]) == (2, "sorrow")
    for route in ("?q=sorrow", "rankers/", "documents.jsonl"):
        anna.get(search.route + route, expect=403)


def test_encoding_a_query_needs_no_torch(tmp_path):
    script = """import sys, pathlib; from retrieval.ranking.encoder import *
Encoder(*(pathlib.Path(sys.argv[1], file) for file in FILES)).encode("sea"); assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, tiny_encoder(tmp_path)], check=True)


def test_an_outside_corpus_finds_a_poem_that_lacks_the_querys_words(admin, search):
    assert "needs an outside corpus" in admin.get(search.route, expect=400, q="elegy", ranker="outside")["detail"]
    assert "no words but stop words" in import_resource(admin, search, "outside-corpus", b'{"text": "Of the"}')
    articles = b'{"title": "Elegy", "text": "An elegy is written to mourn"}\n{"text": "Soap is sold by grocers"}\n'
    assert import_resource(admin, search, "outside-corpus", articles) == "11 words in 2 passages."
    assert (search("elegy"), search("elegy", ranker="outside")) == ([], ["old%20odes/5/0+2"])
    assert search("ocean", ranker="outside") == search("ocean", ranker="likelihood") == ["old%20odes/4/0+2"]


def test_a_lexicon_is_read_in_the_collections_language(admin, search):
    add_poems("lieder", ["Die Tränen fallen auf das Grab", "Am Morgen lacht die Sonne"], language="de")
    words = "Träne Trauer Schmerz Kummer Leiden Klage Sehnsucht Einsamkeit Verzweiflung Abschied weinen traurig"
    others = "Freude Glück lachen fröhlich Vergnügen Heiterkeit Zufriedenheit Hoffnung jubeln Sonne"
    rows = [f"{word}\t{name}\t1" for name, some in (("sadness", words), ("joy", others)) for word in some.split()]
    assert import_resource(admin, search, "lexicon", "\n".join(rows).encode()).endswith("It was read as German.")
    assert search("Grab", ranker="emotions")[0] == "lieder/1/0+1"
