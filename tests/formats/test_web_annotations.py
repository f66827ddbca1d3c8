"""Web Annotations, in the shapes that the standard, Recogito and Hypothesis give them."""

import json
from dataclasses import replace

import pytest

from formats.annotated.documents import Attributes, Document, Relation, Span
from formats.annotated.files import annotation_files, read_documents, recognise, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError

TEXT = "📖 Helen left Sparta for Troy.\nParis took Helen\nof Troy home."


def position(start, end):
    return {"type": "TextPositionSelector", "start": start, "end": end}


def quote(exact, **context):
    return {"type": "TextQuoteSelector", "exact": exact, **context}


def tag(value):
    return {"type": "TextualBody", "purpose": "tagging", "value": value}


def annotation(*selectors, source="https://example.org/iliad", **fields):
    target = {"source": source, "selector": list(selectors)}
    return {"type": "Annotation", "body": [tag("PER")], "target": target} | fields


@pytest.fixture
def read(tmp_path):
    def documents_and_notes(content, **options):
        (tmp_path / "notes.txt").write_text(TEXT, encoding="utf-8")
        (tmp_path / "notes.json").write_text(json.dumps(content, indent=2))
        reading = Reading(**options)
        [path] = annotation_files(tmp_path)
        assert recognise(path) == "web-annotation"
        return read_documents(path, reading), reading

    return documents_and_notes


def test_what_is_written_comes_back_and_the_rest_is_counted(tmp_path):
    troy = Span(24, 28, "LOC", link="https://pleiades.stoa.org/places/550595")
    helen = Span(2, 7, "PER", note="a <doubt>", link="Q164061", relations=(Relation("went to", troy.place),))
    first = Document(TEXT, [helen, troy], "iliad", "Zoë", comment="Faint", page_label="POETRY")
    first.time = "2020-05-01T10:00:00Z"
    kept = [first, replace(first, annotator="1", spans=[]), Document("Nothing"), Document("Nothing")]
    detailed = replace(helen, unsure=True, attributes=Attributes.of({"mythical": True}))
    given = [replace(first, spans=[detailed, troy]), *kept[1:], Document("Passed over", status="skipped")]
    writing = Writing()
    write_documents(given, tmp_path / "out.jsonld", "web-annotation", writing)
    reading = Reading()
    assert read_documents(tmp_path / "out.jsonld", reading) == kept
    assert (writing.left_out, reading.notes) == ({"Unsure flags": 1, "Attributes": 1, "Skipped texts": 1}, [])
    written = json.loads((tmp_path / "out.jsonld").read_text())
    assert len({each["id"] for each in written}) == len(written)
    assert written[0]["target"]["selector"] == [quote("Helen", prefix="📖 ", suffix=TEXT[7:39]), position(2, 7)]


def test_recogito_counts_utf16_units_and_names_authors_and_types_in_its_bodies(read):
    by = {"creator": "https://recogito.pelagios.org/ann", "modified": "2019-10-21T10:46:10+00:00"}
    person = by | {"type": "SpecificResource", "purpose": "identifying", "value": "PERSON"}
    place = person | {"value": "http://pleiades.stoa.org/places/570685"}
    coordinates = by | {"type": "Feature", "purpose": "georeferencing", "geometry": {"type": "Point"}}
    comment = by | {"type": "TextualBody", "purpose": "commenting", "value": "Her home"}
    picture = {"type": "FragmentSelector", "value": "xywh=pixel:1,2,3,4"}
    [document], reading = read(
        [
            annotation(position(3, 8), quote("Helen"), body=[person]),
            annotation(position(14, 20), quote("Sparta"), body=[place, coordinates, comment]),
            annotation(picture, source="https://example.org/map"),
        ]
    )
    assert document.spans == [Span(2, 7, "PERSON"), Span(13, 19, "PLACE", "Her home", link=place["value"])]
    assert (document.name, document.annotator, document.time) == ("notes", "ann", by["modified"])
    assert reading.left_out == {"Coordinates of places": 1, "Annotations that mark no words": 1}


@pytest.mark.parametrize("key", ["annotations", "rows"])
def test_hypothesis_counts_in_a_web_page_so_its_quotes_decide(read, key):
    def row(user, *selectors, **fields):
        target = {"source": "https://example.org/iliad", **({"selector": selectors} if selectors else {})}
        return {"user": f"acct:{user}@hypothes.is", "text": "", "tags": [], "target": [target]} | fields

    second_helen = quote("Helen of Troy", prefix="Menu Paris took ", suffix=" home.")
    rows = [
        row("ann", {"type": "RangeSelector"}, position(900, 913), second_helen, tags=["PER", "MYTH"], text="Again"),
        row("ann", text="I agree", references=["abc"]),
        row("bob", position(2, 7), quote("Helen", prefix="Paris took ")),
        row("bob", text="A short page"),
    ]
    (ann, bob), reading = read({key: rows})
    assert (ann.annotator, ann.spans) == ("ann", [Span(41, 54, "MYTH", "Again"), Span(41, 54, "PER", "Again")])
    assert (bob.spans, bob.comment) == ([Span(41, 46, "UNTAGGED")], "A short page")
    assert reading.left_out == {"Replies": 1}


@pytest.mark.parametrize(
    ("selectors", "starts", "left_out"),
    [
        ([position(2, 7)], [2], []),
        ([position(41, 46), quote("Helen")], [41], []),
        ([quote("Helen", suffix=" left")], [2], []),
        ([quote("Helen")], [2, 41], []),
        ([position(20, 25), quote("Helen")], [], ["Annotations whose words could be in several places"]),
        ([position(2, 7), quote("Hector")], [], ["Annotations whose words are not in the text"]),
    ],
)
def test_words_are_never_guessed(read, selectors, starts, left_out):
    [document], reading = read({"type": "AnnotationCollection", "first": {"items": [annotation(*selectors)]}})
    assert ([span.start for span in document.spans], list(reading.left_out)) == (starts, left_out)


def test_a_bare_position_is_not_trusted_where_a_quote_shows_that_the_text_differs(read):
    [document], reading = read([annotation(position(7, 12)), annotation(position(18, 24), quote("Sparta"))])
    assert (document.spans, reading.left_out.total()) == ([Span(13, 19, "PER")], 1)


def test_each_of_several_texts_is_the_file_named_after_its_source(tmp_path):
    sources = ["https://example.org/a%20b.html?page=1", "c.txt"]
    path = tmp_path / "notes.json"
    path.write_text(json.dumps([annotation(quote("Helen"), source=source) for source in sources]))
    (tmp_path / "a b.txt").write_text("Helen")
    with pytest.raises(FormatError, match=r"does not hold its text.* c\.txt"):
        read_documents(path, Reading())
    (tmp_path / "c.txt").write_text("To Helen")
    (tmp_path / "other.txt").write_text("A text to label")
    assert annotation_files(tmp_path) == [path, tmp_path / "other.txt"]
    assert [(each.name, each.spans[0].start) for each in read_documents(path, Reading())] == [("a b", 0), ("c", 3)]


def test_one_file_is_not_taken_for_the_text_of_two_sources(tmp_path):
    sources = ["https://example.org/iliad/1.html", "https://example.org/odyssey/1.html"]
    path = tmp_path / "notes.json"
    path.write_text(json.dumps([annotation(quote("Helen"), source=source) for source in sources]))
    (tmp_path / "1.txt").write_text("Helen")
    with pytest.raises(FormatError, match=r"1\.txt could be the text of"):
        read_documents(path, Reading())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (annotation(position(0, 900)), "does not lie in its text"),
        (annotation({"type": "TextPositionSelector", "start": 1}), "the key 'end' is missing"),
        (annotation({"type": "SvgSelector", "value": "<svg/>"}), "none of its annotations has a TextQuoteSelector"),
        (annotation(quote("Helen", refinedBy=position(0, 1))), "none of its annotations has a TextQuoteSelector"),
        ({"type": "AnnotationCollection", "first": "https://example.org/1"}, "only the address"),
        ({"type": "AnnotationPage", "items": []}, "it holds no annotations"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(FormatError, match=message):
        read_documents(tmp_path / "a.json", Reading())
