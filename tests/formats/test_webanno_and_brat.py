import pytest

from formats.annotated.documents import Attributes, Document, Entity, Place, Relation, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.files import write
from tests.support.webanno import ENTITIES, tsv


def document_and_losses(tmp_path, content, name="a.tsv", **options):
    reading = Reading(**options)
    (document,) = read_documents(write(tmp_path, {name: content}) / name, reading)
    return document, dict(reading.left_out)


def read(tmp_path, content, name="a.tsv", **options):
    document, left_out = document_and_losses(tmp_path, content, name, **options)
    return [(document.text[span.start : span.end], span.label, span.note) for span in document.spans], left_out


def relations(document):
    text = document.text
    return [
        (text[s.start : s.end], label, text[to.start : to.end]) for s in document.spans for label, to in s.relations
    ]


@pytest.mark.parametrize(
    ("features", "cells", "label", "fields"),
    [
        ("comment|type", "a poet?\tPER", "PER", {"note": "a poet?"}),
        ("certainty|EntityType", "low\tPER", "PER", {"attributes": Attributes.of({"certainty": "low"})}),
        (
            "sure|odd|see|sorte",
            "true\tfalse\thttps://example.org/1\tPER",
            "PER",
            {"link": "https://example.org/1", "attributes": Attributes.of({"sure": True})},
        ),
        ("identifier|value", "Q1\tPER", "PER", {"link": "Q1"}),
        ("comment", "a poet?", "Name", {"note": "a poet?"}),
        ("", "*", "Name", {}),
    ],
)
def test_each_feature_is_a_label_a_note_a_link_or_an_attribute(tmp_path, features, cells, label, fields):
    document, left_out = document_and_losses(tmp_path, tsv(f"#T_SP=webanno.custom.Name|{features}", f"Keats\t{cells}"))
    assert (document.spans, left_out) == ([Span(0, 5, label, **fields)], {})


def test_it_asks_which_of_two_features_is_the_label(tmp_path):
    content = tsv("#T_SP=webanno.custom.Name|coarse|fine", "Keats\tPER\tpoet")
    with pytest.raises(FormatError, match=r"--map Name\.coarse=label or --map Name\.fine=label"):
        read(tmp_path, content)
    assert read(tmp_path, content, mapping={"Name.fine": "label"}) == ([("Keats", "poet", "")], {})


def test_slots_and_relation_layers_are_relations_and_chains_are_links(tmp_path):
    header = (
        "#T_SP=custom.Act|ROLE_custom.Act:who_custom.ActWhoLink|custom.Name|kind\n#T_SP=custom.Name|identifier|value\n"
        "#T_CH=custom.Chain|referenceType|referenceRelation\n#T_RL=custom.Knows|how|BT_custom.Name"
    )
    rows = [
        "John\t_\t_\t_\t*[3]|Q1[4]\tFIRST[3]|PER[4]\t*[1]\tcoref->1-1\t_\t_",
        "Keats\t_\t_\t_\tQ1[4]\tPER[4]\t*[1]\tcoref->1-1\t_\t_",
        "ran\tby;to\t1-1[4];1-5\tGO[2]\t_\t_\t_\t_\t_\t_",
        "to\tby;to\t1-1[4];1-5\tGO[2]\t_\t_\t_\t_\t_\t_",
        "Hunt\t_\t_\t_\t*\tPER\t_\t_\twell\t1-1[4_0]",
        "himself\t_\t_\t_\t_\t_\tpronoun[1]\t*->1-2\t_\t_",
    ]
    document, left_out = document_and_losses(tmp_path, tsv(header, *rows))
    links = [("PER", "Q1"), ("FIRST", ""), ("GO", ""), ("PER", ""), ("pronoun", "Q1")]
    assert [(span.label, span.link) for span in document.spans] == links
    assert relations(document) == [
        ("John Keats", "well", "Hunt"),
        ("ran to", "by", "John Keats"),
        ("ran to", "to", "Hunt"),
    ]
    assert left_out == {"Kinds of reference within chains": 1}


def test_a_chain_has_one_link_in_the_answers_to_one_document_whatever_its_number(tmp_path):
    def link(name, number):
        rows = [f"Keats\t*[{number}]\t*->{number}-1"]
        document, _ = document_and_losses(
            tmp_path, tsv("#T_CH=custom.Chain|referenceType|referenceRelation", *rows), name
        )
        return document.spans[0].link

    assert link("annotation/ode.txt/ann.tsv", 3) == link("annotation/ode.txt/ben.tsv", 7)
    assert link("annotation/ode.txt/ann.tsv", 3) != link("annotation/tale.txt/ann.tsv", 3)


def test_webanno_is_written_as_its_manual_describes(tmp_path):
    spans = [Span(2, 7, "PER", link="Q1", relations=(Relation("saw", Place(12, 20, "LOC")),)), Span(12, 20, "LOC")]
    write_documents([Document("📖 Keats saw\nNew_York", spans)], tmp_path / "a.tsv", "webanno", Writing())
    assert (tmp_path / "a.tsv").read_text().split("\n") == [
        "#FORMAT=WebAnno TSV 3.3",
        ENTITIES,
        "#T_RL=webanno.custom.Relation|label|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity",
        "",
        "",
        "#Text=📖 Keats saw",
        "1-1\t0-2\t📖\t_\t_\t_\t_\t",
        "1-2\t3-8\tKeats\tQ1[1]\tPER[1]\t_\t_\t",
        "1-3\t9-12\tsaw\t_\t_\t_\t_\t",
        "",
        "#Text=New_York",
        "2-1\t13-21\tNew\\_York\t*[2]\tLOC[2]\tsaw\t1-2[1_2]\t",
        "",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(tsv(ENTITIES, "Keats\t*\tPER") * 2, "a second document"), (tsv(ENTITIES, "Keats\t*\tPER\tpoet"), "3 annotation")],
)
def test_what_the_header_does_not_explain_is_refused(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("mark", "line"),
    [
        ("\ufeff", "1 11\tJohn Keats"),
        ("\ufeff", "1 11"),
        ("\ufeff", "0 11\t\ufeffJohn Keats"),
        ("\ufeff", "0 10\tJohn Keats"),  # an editor added the mark afterwards
        ("", "1 11\tJohn Keats"),  # or removed it
    ],
)
def test_brat_counts_a_byte_order_mark(tmp_path, mark, line):
    write(tmp_path, {"a.txt": f"{mark}John Keats wrote."})
    assert read(tmp_path, f"T1\tPER {line}\n", "a.ann") == ([("John Keats", "PER", "")], {})


def test_every_kind_of_brat_line_is_used_or_counted(tmp_path):
    write(tmp_path, {"a.txt": "Keats met Hunt, and he left him"})
    lines = [
        "T1\tPER 0 5\tKeats",
        "#1\tAnnotatorNotes T1\tpoet",
        "#2\tAnnotatorNotes T1\tsurgeon",
        "#3\tAnnotatorNotes E1\twhen?",
        "R1\tKnows Arg2:T2 Arg1:T1\t",
        "R2\tCause Arg1:E1 Arg2:T1",
        "E1\tMeet:T1",
        "A1\tUnsure T9",
        "A2\tGender T1 male",
        "A3\tDead T1",
        "M1\tNegation E1",
        "N1\tReference T1 Wikidata:Q1\tJohn Keats",
        "N2\tReference T1 VIAF:2\tKeats",
        "*\tEquiv T3 T4",
        "*\tEquiv T2 T3",
        "*\tAlias T1 T9",
        "T2\tPER 10 14\tHunt",
        "T3\tPER 20 22\the",
        "T4\tPER 28 31\thim",
    ]
    document, left_out = document_and_losses(tmp_path, "\n".join(lines), "a.ann")
    keats, *hunts = document.spans
    assert (keats.note, keats.link, keats.attributes.as_dict()) == (
        "poet; surgeon",
        "Q1",
        {"Gender": "male", "Dead": True},
    )
    assert document.entities == {"Q1": Entity("John Keats")}
    assert relations(document) == [("Keats", "Knows", "Hunt")]
    (link,) = {span.link for span in hunts}
    assert link.startswith("Hunt-")
    assert left_out == {"Notes": 1, "Relations": 1, "Events": 1, "Attributes": 2, "Links": 1, "Equivalences": 1}
