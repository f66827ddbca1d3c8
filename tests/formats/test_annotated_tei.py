from dataclasses import replace

import pytest
from hypothesis import given

from formats.annotated.documents import Attributes, Document, Entity, Place, Relation, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from tests.formats.test_round_trips import detailed_documents
from tests.support.tei import assert_valid, parsed

ID = "{http://www.w3.org/XML/1998/namespace}id"
HELEN = Span(
    0,
    13,
    "PER",
    note="<which?>",
    unsure=True,
    link="1 Helen",
    attributes=Attributes.of({"kind of": "myth & legend", "named": True}),
    relations=(Relation("lives in", Place(9, 13, "LOC")), Relation("has", Place(20, 24, "Work of art"))),
)
SPANS = [
    Span(0, 29, "POETRY", region=True),
    HELEN,
    Span(9, 13, "LOC", link="Q22647"),
    Span(9, 19, "ORG", link="https://example.org/?a&b"),
    Span(20, 24, "Work of art"),
    Span(25, 29, "MENTION", link="it"),
]
ENTITIES = {"1 Helen": Entity("Helen", "PER", ("Helena",), ("Q164061",), "A queen"), "unused": Entity("Paris", "PER")}
DOCUMENT = Document("Helen of Troy\n& Co. Odes\fthis", SPANS, name="ode", annotator="Zoë B", entities=ENTITIES)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("tei") / "out.xml"

    def content(*documents):
        write_documents(documents, path, "tei", Writing())
        return path.read_bytes()

    return content


def test_names_point_to_their_entities(written):
    root = parsed(written(DOCUMENT, DOCUMENT))
    (helen, paris), (troy,) = root.findall("standOff/listPerson/person"), root.findall("standOff/listPlace/place")
    name = root.find("text//seg/persName")
    assert (name.get("ref"), name.get("cert"), "".join(name.itertext())) == (
        f"#{helen.get(ID)}",
        "low",
        "Helen of Troy",
    )
    assert name.find("placeName").get("ref") == f"#{troy.get(ID)}"
    uri = "http://www.wikidata.org/entity/Q164061"
    assert [each.text for each in helen] == ["Helen", "Helena", "1 Helen", "Q164061", uri, "A queen"]
    assert (paris.findtext("persName"), troy.findtext("placeName")) == ("Paris", "Troy")
    relation = root.find("standOff/listRelation/relation[@name='lives_in']")
    assert (relation.get("active"), relation.get("passive")) == (f"#{helen.get(ID)}", f"#{troy.get(ID)}")
    assert [each.text for each in root.iterfind("standOff//interp")] == ["myth & legend", "true"]
    assert root.find("standOff//span").get("corresp") == "#" + root.find("standOff/listOrg/org").get(ID)


def test_it_is_valid_with_a_licence(tmp_path, shared_data):
    write_documents([Document("Helen")], tmp_path / "a.xml", "tei", Writing(licence="CC BY 4.0"))
    assert_valid((tmp_path / "a.xml").read_bytes())


def test_it_is_valid(written, shared_data):
    deep = Document("x" * 300, [Span(0, end, "A") for end in range(1, 301)])
    real = read_documents(shared_data / "exports/webanno/coref.tsv", Reading())
    for documents in ([DOCUMENT, DOCUMENT], [], [Document("")], [deep], real):
        assert_valid(written(*documents))


@given(document=detailed_documents())
def test_the_text_and_every_span_can_be_recovered(written, document):
    root = parsed(written(document))
    text = ""
    offsets = {}

    def walk(element):
        nonlocal text
        start = len(text)
        text += element.text or ""
        for child in element:
            walk(child)
            text += child.tail or ""
        offsets[f"#{element.get(ID)}"] = (start, len(text))

    walk(root.find("text//ab"))
    found = [(*offsets[f"#{each.get(ID)}"], each.get("type")) for each in root.iterfind("text//ab//*[@type]")]
    found += [(offsets[s.get("from")][0], offsets[s.get("to")][0], s.get("type")) for s in root.iterfind(".//span")]
    assert (text, sorted(found)) == (document.text, sorted(span.place for span in document.spans))


def read_back(folder, *documents):
    write_documents(documents, folder / "out.xml", "tei", Writing())
    reading = Reading()
    return read_documents(folder / "out.xml", reading), reading.notes


def test_it_comes_back_with_its_links_and_entities(tmp_path):
    other = Document(" Nothing here\r\n", name="ode", annotator="Ann")
    (first, second), notes = read_back(tmp_path, DOCUMENT, other)
    assert (first.text, first.name, first.annotator) == (DOCUMENT.text.replace("\f", " "), "ode", "Zoë B")
    assert {span.place: replace(span, relations=tuple(sorted(span.relations))) for span in SPANS} == {
        span.place: span for span in first.spans
    }
    assert ENTITIES.items() <= first.entities.items()
    assert (second, notes) == (other, [])


@given(document=detailed_documents())
def test_any_spans_come_back(tmp_path_factory, document):
    (back,), _ = read_back(tmp_path_factory.mktemp("back"), document)
    assert (back.text, sorted(back.spans)) == (document.text, sorted(document.spans))
