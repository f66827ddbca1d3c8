import pytest

from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from formats.errors import FormatError
from tests.support.files import write
from tests.support.webanno import ENTITIES, tsv


def read(tmp_path, content, name="a.tsv", **options):
    reading = Reading(**options)
    (document,) = read_documents(write(tmp_path, {name: content}) / name, reading)
    spans = [(document.text[span.start : span.end], span.label, span.note) for span in document.spans]
    return spans, dict(reading.left_out)


@pytest.mark.parametrize(
    ("features", "cells", "label", "note", "left_out"),
    [
        ("comment|type", "a poet?\tPER", "PER", "a poet?", {}),
        ("certainty|EntityType", "low\tPER", "PER", "", {"Features": 1}),
        ("sure|see|sorte", "true\thttps://example.org/1\tPER", "PER", "", {"Features": 1, "Links": 1}),
        ("identifier|value", "Q1\tPER", "PER", "", {"Links": 1}),
        ("comment", "a poet?", "Name", "a poet?", {}),
        ("", "*", "Name", "", {}),
    ],
)
def test_the_label_is_found_among_a_layers_features(tmp_path, features, cells, label, note, left_out):
    content = tsv(f"#T_SP=webanno.custom.Name|{features}", f"Keats\t{cells}")
    assert read(tmp_path, content) == ([("Keats", label, note)], left_out)


def test_it_asks_which_of_two_features_is_the_label(tmp_path):
    content = tsv("#T_SP=webanno.custom.Name|coarse|fine", "Keats\tPER\tpoet")
    with pytest.raises(FormatError, match=r"--map Name\.coarse=label or --map Name\.fine=label"):
        read(tmp_path, content)
    assert read(tmp_path, content, mapping={"Name.fine": "label"}) == ([("Keats", "poet", "")], {"Features": 1})


def test_slots_chains_and_relations_are_counted(tmp_path):
    header = (
        "#T_SP=custom.Act|ROLE_custom.Act:who_custom.ActWhoLink|custom.Name|kind\n"
        f"{ENTITIES}\n#T_CH=custom.Chain|referenceType|referenceRelation\n#T_RL=custom.Knows|how|BT_custom.Name"
    )
    rows = [
        "Keats\t_\t_\t_\t*\tPER\tname[1]\t*->1-1\t_\t_",
        "ran\tby;to\t1-1;1-4\tGO[2]\t_\t_\t_\t_\t_\t_",
        "to\tby;to\t1-1;1-4\tGO[2]\t_\t_\t_\t_\t_\t_",
        "himself\t_\t_\t_\t*\tPER\tpronoun[1]\t*->1-2\twell\t1-1",
    ]
    spans, left_out = read(tmp_path, tsv(header, *rows))
    assert [span[:2] for span in spans] == [("Keats", "PER"), ("ran to", "GO"), ("himself", "PER")]
    assert left_out == {"Relations": 3, "Chains": 1}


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
    write(tmp_path, {"a.txt": "Keats met Hunt"})
    lines = [
        "T1\tPER 0 5\tKeats",
        "#1\tAnnotatorNotes T1\tpoet",
        "#2\tAnnotatorNotes T1\tsurgeon",
        "#3\tAnnotatorNotes E1\twhen?",
        "R1\tKnows Arg1:T1 Arg2:T1",
        "E1\tMeet:T1",
        "A1\tUnsure T9",
        "M1\tNegation E1",
        "N1\tReference T1 Wikidata:Q1\tKeats",
        "*\tAlias T1 T1",
    ]
    left_out = {"Notes": 1, "Relations": 1, "Events": 1, "Attributes": 2, "Links": 1, "Equivalences": 1}
    assert read(tmp_path, "\n".join(lines), "a.ann") == ([("Keats", "PER", "poet; surgeon")], left_out)
