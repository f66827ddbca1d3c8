from cli import find_poetry
from corpus.actions import store_book
from corpus.models import Book, Page
from formats.books.discovery import books_under
from formats.books.reading import BookPage, digest_of_files
from formats.page import build_page
from tests.support.files import djvu, image, write
from tests.support.team import run_import

ESCAPED = {"a_djvu.xml": djvu("plain", "Hill &amp; Son", prefix="a")}
NOTE = "restored 1 character that the file escapes twice, such as &quot; for a quotation mark (leaf 2)"


def test_a_readers_account_reaches_the_report_and_find_poetry(database, tmp_path, capsys):
    books = write(tmp_path / "books", ESCAPED)
    assert run_import(books)[0]["notes"] == [f"a: {NOTE}"]
    assert find_poetry.main([str(books), "--out", str(tmp_path / "poetry.jsonl")]) == 0
    assert NOTE in capsys.readouterr().err


def test_a_stored_book_that_reads_differently_today_keeps_its_text(database, tmp_path):
    run_import(write(tmp_path, ESCAPED))
    collection = Book.objects.get().collection
    Book.objects.get().delete()
    as_once_read = [
        BookPage(leaf, build_page([[(text, (0, 0, 9, 9))]], 9, 9))
        for leaf, text in [(1, "plain"), (2, "Hill &amp; Son")]
    ]
    with books_under([tmp_path]) as ((files,), _):
        store_book(collection, "a", as_once_read, digest_of_files(files))
    before = list(Page.objects.values())
    assert run_import(tmp_path)[0]["unchanged"] == ["a"]
    with_scans, _ = run_import(write(tmp_path, {"a_0001.png": image(), "a_0002.png": image()}))
    assert "already has a book a" in with_scans["failed"][0]["cause"]
    assert list(Page.objects.values()) == before
