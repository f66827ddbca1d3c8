import pytest

from formats.errors import FormatError
from formats.metadata import Metadata
from tests.support.files import image, write, zipped
from tests.support.library_files import LICENCE, epub, epub_files, gutenberg
from tests.support.reading import numbered_texts, read_books, read_described

BOOK = "CHAPTER I\n\nEmma Woodhouse, handsome, clever, and rich."
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nWhy is this here? Lawyers.\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
)
FORMS = {
    "present": gutenberg(BOOK),
    "with a byte-order mark and CRLF": "\ufeff" + gutenberg(BOOK).replace("\n", "\r\n"),
    "2008": "The Project Gutenberg EBook of Emma, by Jane Austen\n\n"
    "*** START OF THIS PROJECT GUTENBERG EBOOK EMMA, A\nNOVEL ***\n\n\n"
    "Produced by A. Volunteer and the\nProofreading Team\n\n\n"
    f"{BOOK}\n\nEnd of the Project Gutenberg EBook of Emma, by Jane Austen\n\n"
    f"*** END OF THIS PROJECT GUTENBERG EBOOK EMMA ***\n\n{LICENCE}",
    "2002": "Project Gutenberg's Emma, by Jane Austen\n\n***START OF THE PROJECT GUTENBERG EBOOK EMMA***\n\n"
    f"{BOOK}\n\n***END OF THE PROJECT GUTENBERG EBOOK EMMA***\n\n{SMALL_PRINT}",
    "1994": f"**The Project Gutenberg Etext of Emma, by Jane Austen**\n\n{SMALL_PRINT}\n{BOOK}\n\n"
    "End of The Project Gutenberg Etext of Emma\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_gutenberg_texts_lose_their_boilerplate_and_keep_their_offsets(tmp_path, form):
    (page,), metadata, notes = read_described(tmp_path, {"pg158.txt": FORMS[form]})
    whole = (tmp_path / "pg158.txt").read_text(encoding="utf-8-sig")
    assert (page.text.text, page.text.text_offset) == (BOOK, whole.index(BOOK))
    assert (metadata.title[:4], metadata.creator, metadata.year) == ("Emma", "Jane Austen", None)
    words = len(whole.split()) - len(BOOK.split())
    assert notes == [f"left out {words} words of Project Gutenberg's header, credits and licence (leaf 1)"]


def test_the_header_gives_a_title_of_two_lines_and_the_language(tmp_path):
    _, metadata, _ = read_described(tmp_path, {"pg158.txt": gutenberg(BOOK)})
    assert metadata == Metadata("Emma A Novel", "Jane Austen", language="en")


@pytest.mark.parametrize(
    "text",
    [
        gutenberg("Volume one.") + gutenberg("Volume two."),
        SMALL_PRINT + "Volume one.\n\nEnd of Project Gutenberg's first part\n\n" + "More.\n\n" * 200 + "Volume two.",
        "Volume one.\n\nProduced by Project Gutenberg, they say.\n\n*** THE END ***\n\nVolume two.",
    ],
)
def test_no_part_of_a_book_is_taken_for_boilerplate(tmp_path, text):
    pages, _, _ = read_described(tmp_path, {"both.txt": text})
    assert pages[0].text.text.startswith("Volume one.")
    assert pages[-1].text.text.endswith("Volume two.")
    assert not any("General Terms" in page.text.text for page in pages)


def test_short_gutenberg_texts_are_not_the_pages_of_one_book(tmp_path):
    books = read_books(write(tmp_path, {"pg158.txt": gutenberg("Emma"), "pg161.txt": gutenberg("Sense")}))
    assert {name: page.text.text for name, (page,) in books.items()} == {"pg158": "Emma", "pg161": "Sense"}


def test_an_epub_is_read_in_the_order_of_its_spine(tmp_path):
    chapters = {
        "z one.xhtml": '<h1>Chapter&nbsp;I</h1><p><img src="e.png" alt="E"/>mma <i>Wood</i>\xadhouse,\n  rich'
        '<a epub:type="noteref" href="#n">1</a>.<a id="x"/></p><img src="plate.png" alt="A plate"/>',
        "a.xhtml": '<div class="stanza"><div>My first</div><div>My second</div></div><p>Kitty,<br/>\na maid</p>',
    }
    pages, metadata, notes = read_described(tmp_path, {"emma.epub": epub(chapters), "cover.jpg": image()})
    assert numbered_texts(pages) == [
        ("", "Chapter\xa0I\n\nEmma Woodhouse, rich."),
        ("", "My first\nMy second\n\nKitty,\na maid"),
    ]
    assert metadata == Metadata("Emma", "Jane Austen", 1815, language="en", rights="Public domain")
    assert {"left out 1 mark pointing to notes (leaf 1)", "left out 1 picture (leaf 1)"} < set(notes)


@pytest.mark.parametrize("version", [2, 3])
def test_an_epub_follows_its_page_list_across_files(tmp_path, version):
    chapters = {
        "a.xhtml": '<p>Title</p><p id="p1">One and Har<span epub:type="pagebreak" id="p2">2</span>riet two</p>',
        "b.xhtml": '<p>still two <span class="pagenum"><a id="p3"/>[Pg 3]</span>three</p>',
        "c.xhtml": '<p>four <span role="doc-pagebreak" aria-label="5"/>five</p>',
    }
    listed = {"a.xhtml#p1": "i", "a.xhtml#p2": "2", "b.xhtml#p3": "{3}", "c.xhtml": "4", "c.xhtml#gone": "9"}
    pages, _, notes = read_described(tmp_path, {"emma.epub": epub(chapters, pages=listed, version=version)})
    expected = [("", "Title"), ("i", "One and Harriet"), ("2", "two\n\nstill two"), ("3", "three")]
    assert numbered_texts(pages) == [*expected, ("4", "four"), ("5", "five")]
    assert notes == ["could not find the beginning of 1 page in the EPUB's page list (leaf 6)"]


def test_a_gutenberg_epub_loses_its_boilerplate_and_release_date_even_if_unpacked(tmp_path):
    chapters = {
        "0.xhtml": '<header class="pg-boilerplate"><p>This ebook is for anyone.</p>'
        "<div><span>*** START OF THE PROJECT GUTENBERG EBOOK EMMA ***</span></div></header><p>Emma</p>",
        "1.xhtml": "<p>Finis</p><pre>\n*** END OF THE PROJECT GUTENBERG EBOOK EMMA ***\nUpdated editions</pre>",
        "2.xhtml": "<p>The full licence</p>",
    }
    record = "<dc:identifier>http://www.gutenberg.org/158</dc:identifier><dc:date>1994-08-01</dc:date>"
    files = {f"pg158.epub/{name}": content for name, content in epub_files(chapters, metadata=record).items()}
    pages, metadata, notes = read_described(tmp_path, files)
    assert (numbered_texts(pages), metadata.year) == ([("", "Emma"), ("", "Finis")], None)
    assert notes == ["left out 28 words of Project Gutenberg's header, credits and licence (leaves 1, 2)"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/text/a.xhtml"/></encryption>'}, "DRM"),
        ({"OPS/text/a.xhtml": None}, "lacks the file OPS/text/a.xhtml"),
        ({"OPS/text/a.xhtml": "<html><p>Emma"}, "in OPS/text/a.xhtml, line 1: the XML is damaged"),
        ({"OPS/text/a.xhtml": '<html><img src="scan.png"/></html>'}, "it has no text"),
        ({"META-INF/container.xml": None}, "not a whole EPUB"),
    ],
)
def test_an_epub_that_cannot_be_read_whole_is_refused(tmp_path, changes, cause):
    files = {name: content for name, content in (epub_files({"a.xhtml": "<p>Emma</p>"}) | changes).items() if content}
    with pytest.raises(FormatError, match=cause):
        read_described(tmp_path, {"emma.epub": zipped(files)})
