from datetime import date

import pytest

from formats.annotated.documents import UNLABELLED, Document, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.metadata import Metadata
from formats.tei.document import tei_document
from formats.tei.records import EncodedPoem, Header, PageStart, SourceBook
from tests.support.files import image, shade_of, write
from tests.support.library_files import MARKED_TEI, tei
from tests.support.reading import numbered_texts, read_books, read_described

FIRST = "To Psyche\n\nO Goddess of Olympus,\nhear thefe numbers\n\nFairer than bright"
SECOND = "Phoebe\n\nWritten in April,\nat Hamp-\nstead."


def marked(document):
    return [(span.label, document.text[span.start : span.end], span.link) for span in document.spans]


def test_a_book_has_the_text_and_pages_of_its_source(tmp_path):
    pages, metadata, notes = read_described(tmp_path, {"odes.xml": MARKED_TEI})
    assert numbered_texts(pages) == [("43", FIRST), ("44", SECOND)]
    rights = "https://creativecommons.org/licenses/by/4.0/"
    assert metadata == Metadata("Odes", "John Keats", 1820, language="en", rights=rights)
    assert [note.split(" (")[0] for note in notes] == [
        "left out 1 word in running heads, page numbers and catchwords",
        "left out 1 other reading of words, letters or lines, and kept the preferred ones",
        "left out 2 words in notes",
        "7 tags of names and verse will come in only if you also import the file into a span project",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Title</p><pb/><pb n='2'/><p>two</p>", [("", "Title"), ("", ""), ("2", "two")]),
        ("<p><pb n='1'/>a Shel<pb n='2' break='no'/>ley b</p>", [("1", "a Shelley"), ("2", "b")]),
        ("<p><pb n='1'/>end.<pb n='2'/>Next</p>", [("1", "end."), ("2", "Next")]),
        ("<pb/><fw type='pageNum'>17</fw><p>a</p>", [("17", "a")]),
        ("<p><pb ed='A' n='1'/>a <pb ed='B' n='9'/>b <pb ed='A' n='2'/>c</p>", [("1", "a b"), ("2", "c")]),
        ("<p>a <app> <rdg>x</rdg> <lem>b</lem></app><subst> <del>y</del> <add>c</add></subst></p>", [("", "a bc")]),
        ("<sp><speaker>Lear</speaker><l>Blow,<lb/>winds</l><lb/><l>Rage</l></sp>", [("", "Lear\nBlow, winds\nRage")]),
        (
            "<docImprint><pubPlace>Bath</pubPlace><publisher>Hill</publisher>, <docDate>1820</docDate></docImprint>",
            [("", "Bath Hill, 1820")],
        ),
        ("<p>Wan\xac<lb/>\nderer<!-- hm --> <hi>a</hi>b</p>", [("", "Wan-\nderer ab")]),
    ],
)
def test_what_becomes_of_each_kind_of_markup(tmp_path, body, expected):
    pages, _, _ = read_described(tmp_path, {"odes.xml": tei(body)})
    assert numbered_texts(pages) == expected


@pytest.mark.parametrize("between", ["", "\n  ", ", "])
def test_a_catalogues_form_of_the_author_gives_the_right_name_and_year(tmp_path, between):
    name = f"<surname>Keats</surname>{between}<forename>John</forename>"
    content = tei("<p>a</p>").replace("<forename>John</forename><surname>Keats</surname>", name)
    source = "<bibl><author>Keats, <date>1795-1821</date></author><title>Odes of <date>1819</date></title>"
    _, metadata, _ = read_described(tmp_path, {"odes.xml": content.replace("<bibl>", source)})
    assert (metadata.creator, metadata.year) == ("Keats, John", 1820)


def test_scans_are_those_that_the_pages_name(tmp_path):
    content = tei('<pb facs="#f1"/><p>one</p><pb facs="img/a.png"/><p>two</p>').replace(
        "<text>", '<facsimile><surface xml:id="f1"><graphic url="b.png"/></surface></facsimile><text>'
    )
    pages, _, _ = read_described(tmp_path, {"odes.xml": content, "a.png": image(2), "b.png": image(1)})
    assert [shade_of(page.scan.content) for page in pages] == [1, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tei(""), "it has no text"),
        (tei("<p>a</p>")[:-5], "cut short"),
        (tei('<include xmlns="http://www.w3.org/2001/XInclude" href="one.xml"/>'), "XInclude"),
    ],
)
def test_a_text_that_is_not_all_there_is_refused(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        read_described(tmp_path, {"odes.xml": content})


def test_a_dtd_is_not_opened_and_an_id_may_repeat(tmp_path):
    write(tmp_path, {"tei.dtd": "not a DTD"})
    content = f'<!DOCTYPE TEI SYSTEM "{tmp_path}/tei.dtd">' + tei('<p xml:id="a">one</p><p xml:id="a">two</p>')
    pages, _, _ = read_described(tmp_path, {"odes.xml": content})
    assert numbered_texts(pages) == [("", "one\n\ntwo")]


def test_names_and_verse_are_spans_on_the_same_pages(tmp_path):
    reading = Reading()
    first, second = read_documents(write(tmp_path, {"odes.xml": MARKED_TEI}) / "odes.xml", reading)
    assert (first.text, second.text) == (FIRST, SECOND)
    assert first.meta == {"book": "odes", "leaf": 1, "printed_number": "43"}
    psyche = "http://www.wikidata.org/entity/Q843382"
    assert marked(first) == [
        ("PER", "Psyche", psyche),
        ("POETRY", FIRST.removeprefix("To Psyche\n\n"), ""),
        ("STANZA", "O Goddess of Olympus,\nhear thefe numbers", ""),
        ("LINE", "O Goddess of Olympus,", ""),
        ("LOC", "Olympus", "http://www.wikidata.org/entity/Q80344"),
        ("LINE", "hear thefe numbers", ""),
        ("LINE", "Fairer than bright", ""),
        ("STANZA", "Fairer than bright", ""),
        ("PER", "bright", "phoebe"),
    ]
    assert marked(second)[-1] == ("LOC", "Hamp-\nstead", "")
    assert (first.entities[psyche].name, first.spans[0].attributes.as_dict()) == ("Psyche", {"type": "myth"})
    assert {"Other markup left out: 1 (date)", "Words in notes left out: 2"} < set(reading.notes)


def test_a_corpus_is_a_book_for_each_text_and_its_ids_stay_its_own(tmp_path):
    named = '<p><persName ref="#p1">Ann</persName></p><listPerson><person xml:id="p1"/></listPerson>'
    corpus = f"<teiCorpus xmlns='http://www.tei-c.org/ns/1.0'>{tei(named)}{tei('<p>b</p>')}</teiCorpus>"
    path = write(tmp_path, {"all.xml": corpus}) / "all.xml"
    assert {name: numbered_texts(pages) for name, pages in read_books(path).items()} == {
        "all-1": [("", "Ann")],
        "all-2": [("", "b")],
    }
    first, second = read_documents(path, Reading())
    assert (marked(first), second.status) == ([("PER", "Ann", "all#p1")], UNLABELLED)


def test_verse_alone_says_nothing_of_names_unless_it_is_read_and_then_says_so(tmp_path):
    path = write(tmp_path, {"ode.xml": tei("<l>Fairer than Phoebe</l>")}) / "ode.xml"
    (without_verse,) = read_documents(path, Reading(mapping={"LINE": "O", "POETRY": "O"}))
    assert without_verse.status == UNLABELLED
    reading = Reading()
    (with_verse,) = read_documents(path, reading)
    assert with_verse.status != UNLABELLED
    assert "Pages of books that mark verse and no names, which count as having no names: 1" in reading.notes


def test_exported_poems_come_back_in_their_books_and_on_their_leaves(tmp_path):
    poems = [
        EncodedPoem("odes", 1, 0, "Autumn", "Season of mists\n\nWho hath", [PageStart(0, 57), PageStart(17, 58)]),
        EncodedPoem("odes", 2, 9, "", "My heart aches", [PageStart(0, 58)], author="Keats"),
        EncodedPoem("songs", 1, 0, "", "Tyger", [PageStart(0, 3, printed_number="xi")]),
    ]
    books = [SourceBook("odes", "Odes", "Keats", 1820), SourceBook("songs")]
    header = Header("Poems", date(2024, 1, 1), "1", books, {}, {}, "All.")
    path = write(tmp_path, {"poems.xml": b"".join(tei_document(header, poems))}) / "poems.xml"
    found = {name: [(page.leaf, page.text.text) for page in pages] for name, pages in read_books(path).items()}
    assert found == {
        "odes": [(57, "Autumn\n\nSeason of mists"), (58, "Who hath\n\nMy heart aches")],
        "songs": [(3, "Tyger")],
    }
    assert [page.printed_number for pages in read_books(path).values() for page in pages] == ["", "", "xi"]
    verse = [words for each in read_documents(path, Reading()) for label, words, _ in marked(each) if label == "POETRY"]
    assert verse == ["Season of mists", "Who hath", "My heart aches", "Tyger"]


def test_exported_poems_keep_their_librarys_terms_whatever_the_exports_licence(tmp_path):
    book = SourceBook("odes", credit="Town Library", rights="Not for sale")
    header = Header("Poems", date(2024, 1, 1), "1", [book], {}, {}, "All.", licence="CC0-1.0")
    poem = EncodedPoem("odes", 1, 0, "", "Tyger", [PageStart(0, 3)])
    _, metadata, _ = read_described(tmp_path, {"poems.xml": b"".join(tei_document(header, [poem]))})
    assert (metadata.credit, metadata.rights) == ("Town Library", "Not for sale")


def test_exported_spans_are_a_book_with_each_text_once(tmp_path):
    texts = [Document("Helen\n  of Troy", [Span(0, 5, "PER")], name="a", annotator=who) for who in ("Ann", "Ben")]
    write_documents([*texts, Document("Paris", name="b")], tmp_path / "names.xml", "tei", Writing())
    assert numbered_texts(read_books(tmp_path)["names"]) == [("", "Helen\n  of Troy"), ("", "Paris")]
