from dataclasses import replace

import pytest

from formats.annotated.documents import Document, Entity, Span
from formats.annotated.files import annotation_files, read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.files import write
from tests.support.hipe import HEADER, TWO_DOCUMENTS, hipe, row


def read(tmp_path, content, reading=None):
    return read_documents(write(tmp_path, {"a.tsv": content}) / "a.tsv", reading or Reading())


def marked(documents):
    return [(each.text[span.start : span.end], span.label) for each in documents for span in each.spans]


def written(tmp_path, documents, name="hipe", writing=None):
    write_documents(documents, tmp_path / "out", name, writing or Writing())
    return (tmp_path / "out").read_text()


def test_documents_have_their_ids_spacing_sentences_and_every_tag_column(tmp_path):
    reading = Reading()
    first, second = read(tmp_path, TWO_DOCUMENTS, reading)
    assert (first.name, first.text) == ("courier-1", "Dr.\nLyme won #4")
    assert (second.name, second.text) == ("courier-2", 'Paris agreed"')
    assert first.meta["courier:title"] == "News, foreign; and = domestic"
    assert first.columns["NEL-LIT"][:4] == ["Q1", "Q1", "Q1", "_"]
    assert marked([first]) == [("Dr.\nLyme", "pers"), ("Dr.\nLyme", "pers.ind"), ("Lyme", "loc"), ("4", "scope")]
    assert marked([second]) == [("Paris", "loc"), ("Paris", "org")]
    assert reading.notes == []


def test_the_tag_columns_that_were_not_chosen_are_named(tmp_path):
    reading = Reading(columns=[2])
    assert marked(read(tmp_path, TWO_DOCUMENTS, reading)) == [("Paris", "org")]
    assert reading.notes == ["Tag columns left out: 3 (NE-COARSE-LIT, NE-FINE-LIT, NE-NESTED)"]


OF_2020 = hipe(
    "# language = fr",
    "# document_id = gazette-1",
    "# segment_iiif_link = first",
    row("à"),
    row("La", "B-loc", "EndOfLine"),
    "# segment_iiif_link = second",
    row("Sagne", "I-loc", "EndOfLine"),
    "",
    "# document_id = gazette-2",
    row("Rien", "O", "EndOfLine"),
)


def test_a_file_of_2020_has_printed_lines_and_no_sentences(tmp_path):
    documents = read(tmp_path, OF_2020)
    assert [(each.name, each.text) for each in documents] == [("gazette-1", "à La\nSagne"), ("gazette-2", "Rien")]
    assert marked(documents) == [("La\nSagne", "loc")]


@pytest.mark.parametrize("content", [TWO_DOCUMENTS, OF_2020], ids=["2022", "2020"])
@pytest.mark.parametrize("by_way_of", ["hipe", "jsonl", "parquet"])
def test_a_file_comes_back_as_it_was(tmp_path, content, by_way_of):
    write_documents(read(tmp_path, content), tmp_path / "between", by_way_of, Writing())
    assert written(tmp_path, read_documents(tmp_path / "between", Reading())) == content


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\t_\n", "\t\n"),
        lambda text: text.replace("\t_\n", "\n"),
        lambda text: text.replace("\t_\tNoSpaceAfter", "\tNoSpaceAfter"),
        lambda text: text.replace("\tO\t", "\t_\t"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n\n", f"\n\n{HEADER}\n"),
        lambda text: text.replace(" = en\n", " = en" + "\t" * 9 + "\n"),
        lambda text: text.replace(HEADER, "# global.columns = " + HEADER.replace("\t", " ")),
        lambda text: text.removeprefix(HEADER),
        lambda text: text.replace('"', '""""'),
        lambda text: text.replace("\t", " "),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(HEADER, HEADER.replace("-", " ").title()).replace("NoSpace", "nospace"),
        lambda text: "\n".join("\t".join(line.split("\t")[::-1]) for line in text.split("\n")),
    ],
    ids=range(14),
)
def test_the_same_documents_are_read_however_the_file_was_saved(tmp_path, change):
    def essentials(content):
        return [(each.name, each.text, each.spans) for each in read(tmp_path, content)]

    assert essentials(change(TWO_DOCUMENTS)) == essentials(TWO_DOCUMENTS)


def test_masked_tags_are_no_answer_and_stay_masked(tmp_path):
    masked = hipe("# hipe2022:document_id = 1", row("Bath", "_", "EndOfSentence"))
    documents = read(tmp_path, masked)
    assert documents[0].status == "unlabelled"
    assert written(tmp_path, documents) == masked


def test_what_is_passed_over_is_counted(tmp_path):
    reading = Reading()
    read(tmp_path, "My run\n" + hipe(row("a") + "\t0.9", row("", "B-loc"), "b\tO", "# the end"), reading)
    assert reading.notes == [
        "Lines above the headings left out: 1 (My run)",
        "Cells beyond the last heading left out: 1",
        "Rows with no token left out: 1 (line 4)",
        "Rows with too few cells, read as if the rest were _: 1",
        "Comment lines after the last token left out: 1",
    ]


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        (hipe(row("Bath", "B_loc")), [], "line 2: .*--map B_loc=B-loc"),
        (hipe(), [], "no tokens"),
        (TWO_DOCUMENTS, [7], "no tag column 7"),
        ("TOKEN\tNE-COARSE-LIT\nBath\tB-loc\n", [3], "NE-FINE-LIT, which the file lacks"),
    ],
    ids=range(4),
)
def test_a_refusal_names_its_cause(tmp_path, content, columns, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, content, Reading(columns=columns))


def test_other_documents_are_written_with_an_id_their_spacing_and_two_layers(tmp_path):
    spans = [Span(0, 12, "ORG"), Span(0, 12, "org.ent"), Span(8, 12, "LOC"), Span(8, 12, "GPE")]
    documents = [Document("Bank of Bath.\nShut", spans, meta={"book": "b", "leaf": 3}), Document("No one", name="n")]
    writing = Writing()
    content = written(tmp_path, documents, writing=writing)
    assert row("Bath", "I-ORG", "NoSpaceAfter", fine="I-org.ent", nested="B-GPE") in content
    assert writing.notes == ["Overlapping spans left out: 1 (LOC)"]
    first, second = read(tmp_path, content)
    assert (first.text, first.name, first.meta["leaf"]) == (documents[0].text, "1", 3)
    assert (second.text, second.name, second.status) == ("No one", "n", "labelled")


LINKED = hipe(
    "# hipe2022:document_id = 1",
    "Bank\tB-org\tO\tB-org.ent\t_\t_\tO\tQ1\t_\t_",
    "Bath\tI-org\tO\tI-org.ent\t_\t_\tB-loc\tQ1\t_\t_",
    "Ann\tB-pers\tO\tO\t_\t_\tO\tNIL\t_\t_",
    "Ben\tB-pers\tO\tO\t_\t_\tO\tNIL\t_\t_",
    "Paris\tB-loc\tB-org\tO\t_\t_\tO\tQ90|Q2\tQ142\tEndOfSentence",
)


def links(documents):
    return [(each.text[s.start : s.end], s.label, s.link) for each in documents for s in each.spans if s.link]


def test_links_go_to_the_spans_of_their_columns_and_nil_is_no_link(tmp_path):
    documents = read(tmp_path, LINKED)
    bank = [("Bank Bath", "org", "Q1"), ("Bank Bath", "org.ent", "Q1")]
    assert links(documents) == [*bank, ("Paris", "loc", "Q90"), ("Paris", "org", "Q142")]
    assert written(tmp_path, documents) == LINKED


def test_a_changed_link_replaces_the_cells_that_were_read(tmp_path):
    (document,) = read(tmp_path, LINKED)
    changes = {"Q1": "", "Q90": "own", "Q142": "https://www.wikidata.org/wiki/Q3"}
    document.spans = [replace(span, link=changes.get(span.link, "")) for span in document.spans]
    document.entities = {"own": Entity("Paris", outside_ids=("viaf:1", "http://www.wikidata.org/entity/Q4"))}
    (again,) = read(tmp_path, written(tmp_path, [document]))
    assert (again.columns["NEL-LIT"], again.columns["NEL-METO"][-1]) == (["_", "_", "NIL", "NIL", "Q4"], "Q3")


def test_a_nested_span_loses_its_link_and_does_not_get_the_outer_one(tmp_path):
    spans = [
        Span(0, 12, "ORG", link="Q1"),
        Span(8, 12, "loc.adm", link="Q2"),
        Span(13, 16, "A"),
        Span(13, 16, "B", link="Q3"),
    ]
    writing = Writing()
    again = read(tmp_path, written(tmp_path, [Document("Bank of Bath Ann", spans)], writing=writing))
    assert links(again) == [("Bank of Bath", "ORG", "Q1"), ("Ann", "B", "Q3")]
    assert writing.left_out == {"Links": 1}


@pytest.mark.parametrize("by_way_of", ["jsonl", "parquet", "brat", "label-studio", "webanno", "spacy"])
def test_real_links_survive_another_format(shared_data, tmp_path, by_way_of):
    documents = read_documents(shared_data / "hipe-ajmc/de-dev.tsv", Reading())[:4]
    write_documents(documents, tmp_path / "between", by_way_of, Writing())
    between = [each for file in annotation_files(tmp_path / "between") for each in read_documents(file, Reading())]
    assert len(links(documents)) > 20
    assert sorted(links(read(tmp_path, written(tmp_path, between)))) == sorted(links(documents))


def test_the_real_files_come_back_byte_for_byte(shared_data, tmp_path):
    for path in (shared_data / "hipe-ajmc").glob("*-dev.tsv"):
        assert written(tmp_path, read_documents(path, Reading())).strip() == path.read_text().strip()
