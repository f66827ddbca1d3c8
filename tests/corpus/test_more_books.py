"""METS, TEI, EPUB and Project Gutenberg's texts, from the files to what is stored."""

import io

import pytest
from django.core.management import call_command

from corpus.actions import collection_named, store_book
from corpus.models import Book, Collection, Page
from formats.books.reading import BookPage
from formats.ocr import plain
from tests.support.files import alto, prose, write
from tests.support.library_files import MARKED_TEI, epub, gutenberg, mets
from tests.support.team import SpanTeam, import_answers, run_import

NOVEL = gutenberg("\n\n".join(map(prose, range(6))))


def test_each_kind_is_stored_with_its_record_and_printed_numbers(database, tmp_path):
    write(tmp_path / "lieder", {"mets.xml": mets([("43", "1.xml")]), "1.xml": alto("Lied")})
    write(tmp_path, {"odes.xml": MARKED_TEI, "pg158.txt": NOVEL})
    write(tmp_path, {"emma.epub": epub({"a.xhtml": "<p>Emma</p>"}, pages={"a.xhtml": "7"})})
    result, status = run_import(tmp_path)
    assert status == 0
    assert dict(Book.objects.values_list("identifier", "title")) == {
        "emma": "Emma",
        "lieder": "Das Buch der Lieder",
        "odes": "Odes",
        "pg158": "Emma A Novel",
    }
    firsts = dict(Page.objects.filter(index=0).values_list("book__identifier", "printed_number"))
    assert firsts == {"emma": "7", "lieder": "43", "odes": "43", "pg158": ""}
    assert Book.objects.get(identifier="lieder").credit == "Stadtbibliothek"
    assert not Page.objects.filter(text__icontains="gutenberg").exists()
    assert any("Project Gutenberg's header" in note for note in result["warnings"])
    again, _ = run_import(tmp_path)
    assert (len(again["unchanged"]), again["warnings"]) == (4, [])


@pytest.mark.parametrize("options", [{}, {"new_version": True}, {"encoding": "utf-8"}])
def test_a_text_that_was_stored_with_its_licence_keeps_its_pages(database, tmp_path, options):
    path = write(tmp_path, {"pg158.txt": NOVEL}) / "pg158.txt"
    whole = [BookPage(leaf, page) for leaf, page in enumerate(plain.read_with_boilerplate(path), start=1)]
    store_book(collection_named("Books"), "pg158", whole, "another copy's digest")
    before = list(Page.objects.values("pk", "text", "text_offset", "text_version"))
    notes = io.StringIO()
    call_command("import_books", path, collection="Books", stdout=io.StringIO(), stderr=notes, **options)
    assert list(Page.objects.values("pk", "text", "text_offset", "text_version")) == before
    assert "header and licence, and keeps them" in notes.getvalue()


def test_a_mets_that_comes_later_adds_numbers_but_moves_no_page(database, tmp_path):
    folder = write(tmp_path / "lieder", {"a.xml": alto("one"), "b.xml": alto("two")})
    run_import(folder)
    run_import(write(folder, {"mets.xml": mets([("7", "a.xml"), ("8", "b.xml")])}))
    write(folder, {"mets.xml": mets([("1", "b.xml"), ("2", "a.xml")])})
    notes = io.StringIO()
    call_command("import_books", folder, collection="Books", new_version=True, stdout=io.StringIO(), stderr=notes)
    assert list(Page.objects.order_by("index").values_list("printed_number", "text")) == [("7", "one"), ("8", "two")]
    assert "another order than its METS gives" in notes.getvalue()


def test_names_in_tei_land_on_the_pages_of_its_book(admin, tmp_path):
    run_import(write(tmp_path, {"odes.xml": MARKED_TEI}))
    team = SpanTeam(admin, collections=[Collection.objects.get().pk])
    result = import_answers(team, {"odes.xml": MARKED_TEI}, mapping={"LINE": "O", "STANZA": "O"})
    assert (result["job"]["message"], Book.objects.count()) == ("Answers added: 2", 1)
    first, second = team.rows()
    assert [(span["label"], span.get("link", "")) for span in first["spans"]][:3] == [
        ("PER", "http://www.wikidata.org/entity/Q843382"),
        ("POETRY", ""),
        ("LOC", "http://www.wikidata.org/entity/Q80344"),
    ]
    assert (second["book"], second["leaf"]) == ("odes", 2)
