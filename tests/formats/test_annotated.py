import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formats.annotated.documents import Document
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags
from formats.annotated.writing import Writing
from formats.errors import FormatError
from formats.tokens import tokenize
from tests.support.files import write


def read(tmp_path, content, name="a.tsv", **options):
    return read_documents(write(tmp_path, {name: content}) / name, Reading(**options))


def marked(documents):
    return [(each.text[span.start : span.end], span.label) for each in documents for span in each.spans]


def test_tokens_part_possessives_and_join_broken_words():
    text = "Keats’s nightin-\ngale, 👩‍🔬 e\u0301té 王女"
    expected = ["Keats", "’s", "nightin-\ngale", ",", "👩‍🔬", "e\u0301té", "王", "女"]
    assert [text[start:end] for start, end in tokenize(text)] == expected


def columns(*tags, separator="\t"):
    rows = zip(["John", "Keats", ",", "saw", "Rome", "."], *(column.split() for column in tags), strict=True)
    return "".join(separator.join(row) + "\n" for row in rows)


IOB2 = columns("B-PER I-PER O O B-LOC O")


@pytest.mark.parametrize(
    "content",
    [
        IOB2,
        columns("I-PER I-PER O O I-LOC O", separator=" "),
        columns("PER PER O O LOC O").replace("John", "Dr\tO\nJohn"),
        columns("B-PER E-PER O O S-LOC O"),
        columns("B-PER L-PER O O U-LOC O", separator=";"),
        columns("B-PER I-PER O O B-LOC O", separator=","),
        columns("B-PER I-PER O O B-LOC O", separator=",").replace(",,", '",",'),
        columns("B-PER I-PER O O O O", "O O O O B-LOC O").replace("\n", "\t\n"),
        "-DOCSTART- -X- -X- O\n\n"
        + columns("NNP NNP , VBD NNP .", "B-NP I-NP O B-VP B-NP O", "I-PER I-PER O O I-LOC O", separator=" "),
        "My names\n\nword\tner\n" + IOB2 + "\t\n\n",
        "# sent_id = 1\n" + "".join(f"{n}\t{row}\n" for n, row in enumerate(IOB2.splitlines(), 1)),
        "".join(f"doc1 {n} {row}\n" for n, row in enumerate(IOB2.replace("\t", " ").splitlines())),
        "".join("\t".join(row.split("\t")[::-1]) + "\n" for row in IOB2.splitlines()),
        IOB2.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=range(14),
)
def test_conll_in_every_scheme_and_shape(tmp_path, content):
    assert marked(read(tmp_path, content)) == [("John Keats", "PER"), ("Rome", "LOC")]


def test_iob1_parts_neighbours_and_a_sentence_ends_a_span(tmp_path):
    assert marked(read(tmp_path, "a I-X\nb B-X\nc I-X\n\nd I-X\n")) == [("a", "X"), ("b c", "X"), ("d", "X")]


def test_one_tag_column_can_be_chosen(tmp_path):
    assert marked(read(tmp_path, columns("B-PER I-PER O O O O", "O B-X O O O O"), columns=[2])) == [("Keats", "X")]


@pytest.mark.parametrize(
    ("typed", "fix", "meant"),
    [
        ("О", {"О": "O"}, None),
        ("0", {"0": "O"}, None),
        ("И-PERSON", {"И-PERSON": "I-PERSON"}, "PERSON"),
        ("B_PERSON", {"B_PERSON": "B-PERSON"}, "PERSON"),
        ("BPERSON", {"BPERSON": "B-PERSON"}, "PERSON"),
        ("B-B-PERSON", {"B-B-PERSON": "B-PERSON"}, "PERSON"),
        ("_", {"_": "O"}, None),
        ("b-PERSON", {"b-PERSON": "B-PERSON"}, "PERSON"),
        ("B-PEROSN", {"PEROSN": "PERSON"}, "PERSON"),
        ("B-Person", {"Person": "PERSON"}, "PERSON"),
        ("B-РЕRSON", {"РЕRSON": "PERSON"}, "PERSON"),
    ],
)
@pytest.mark.parametrize("line", [1, 9])
def test_a_malformed_tag_is_reported_by_line_and_its_fix_repairs_it(tmp_path, typed, fix, meant, line):
    rows = ["Jane\tB-PERSON", "ran\tO"] * 4
    rows.insert(line - 1, f"Mary\t{typed}")
    with pytest.raises(MalformedTags, match=f"line {line}: .*--map") as refusal:
        read(tmp_path, "\n".join(rows))
    assert refusal.value.fixes == fix
    assert dict(marked(read(tmp_path, "\n".join(rows), mapping=fix))).get("Mary") == meant


def test_labels_that_are_only_alike_are_left_alone_and_a_spelling_can_be_insisted_on(tmp_path):
    common = "a\tB-PERSON\nb\tB-PER\nc\tB-W1\n" * 9
    assert len(marked(read(tmp_path, common + "d\tB-PERX\ne\tB-W2\n"))) == 29
    assert marked(read(tmp_path, common + "d\tB-PEROSN\n", mapping={"PEROSN": "PEROSN"}))[-1] == ("d", "PEROSN")


def test_a_mapping_swaps_and_drops_labels(tmp_path):
    assert marked(read(tmp_path, IOB2, mapping={"PER": "LOC", "LOC": "O"})) == [("John Keats", "LOC")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", IOB2.replace("saw\tO", "saw"), "line 4: the row has 1 cell,"),
        ("a.tsv", IOB2.replace("B-LOC", "LOC"), "line 5: 'LOC' is not a tag"),
        ("a.tsv", "a\tB-PERSON\nb\tO\n" * 9 + "c\tB-PEROSN\n" + "d\tI-PEROSN\n" * 5, "slip for B-PERSON"),
        ("a.tsv", IOB2 + "#keats\tBPER\n", "line 7: 'BPER' is not a tag"),
        ("a.tsv", columns("B-X _ _ _ _ _", "O O O O O O"), "--map _=O"),
        ("a.jsonl", '{"text": "a", "tokens": ["a"], "ner_tags": ["B-X"]}', "shape that is not read"),
        ("a.jsonl", '{"text": "a", "labels": ["B-X"]}', "shape that is not read"),
        ("a.tsv", "", "empty"),
        ("a.ann", "T1\tPER 0 4\tJohn\n", "needs its text"),
        ("a.jsonl", '{"text": "ab", "spans": []}\n{"text": "ab", "spans": [', "line 2: the JSON is damaged"),
        ("a.jsonl", '{"text": "ab", "spans": [{"start": 1, "end": 3, "label": "X"}]}', "does not lie in its text"),
        ("a.jsonl", '{"text": "ab", "spans": [{"start": 0.5, "end": 1, "label": "X"}]}', "not a whole number"),
        ("a.jsonl", '{"text": "ab", "spans": [{"start": 0, "end": 1}]}', "'label' is missing"),
        ("a.jsonl", '{"text": "ab", "spans": 3}', "wrong shape"),
        ("a.jsonl", '{"text": "\\ud83d", "spans": []}', "surrogate"),
        ("a.jsonl", '{"text": "📖 a", "label": [[1, 3, "X"]]}', "inside a character"),
        ("a.json", '[{"data": {"text": "a"}, "annotations": []}', "never closed"),
        (
            "a.json",
            '[{"annotation_id": 1, "text": "ab", "n": [{"start": 0, "end": 1, "text": "b", "labels": ["X"]}]}]',
            "not 'b'",
        ),
        ("a.parquet", "PAR1 and no more", "Parquet file is damaged"),
        ("a.csv", "book,page,label\nb,1,POETRY\n", "line 2: .*could mean either"),
        ("a.doc", "Dear all", "none of these formats"),
    ],
    ids=lambda value: value[:12],
)
def test_broken_files_name_their_place_and_cause(tmp_path, name, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, content, name)


@pytest.mark.parametrize(
    "record",
    [
        {"text": "📖 a\r\nKeats", "label": [[6, 11, "PER"]]},
        {"text": "📖 a\r\nKeats", "entities": [{"start": 6, "end": 11, "label": "PER"}]},
        {"data": "📖 a\r\nKeats", "labels": [[6, 11, "PER"]]},
        {"text": "📖 a\r\nKeats", "entities": [{"start_offset": 6, "end_offset": 11, "label": "PER"}]},
        {"text": "📖 a\r\nKeats", "annotations": [{"start_offset": 6, "end_offset": 11, "label": 7, "user": 2}]},
        {"text": "📖 a\r\nKeats", "answer": "accept", "spans": [{"start": 5, "end": 10, "label": "PER"}]},
        {"text": "📖 a\r\nKeats", "annotation_id": 1, "ner": [{"start": 5, "end": 10, "labels": ["PER"]}]},
    ],
)
def test_each_tools_offsets_become_code_points(tmp_path, record):
    (document,) = read(tmp_path, json.dumps(record, indent=1), "a.json", mapping={"7": "PER"})
    assert [(span.start, span.end, span.label) for span in document.spans] == [(5, 10, "PER")]


@pytest.mark.parametrize(
    ("record", "status"),
    [
        ({"text": "a", "spans": []}, "labelled"),
        ({"text": "a", "label": []}, "unlabelled"),
        ({"text": "a", "answer": "accept"}, "labelled"),
        ({"text": "a", "answer": "ignore"}, "skipped"),
        ({"data": {"text": "a"}, "annotations": []}, "unlabelled"),
        ({"data": {"text": "a"}, "annotations": [{"result": []}]}, "labelled"),
        ({"data": {"text": "a"}, "annotations": [{"result": [], "was_cancelled": True}]}, "skipped"),
    ],
)
def test_not_done_skipped_and_nothing_found_stay_apart(tmp_path, record, status):
    assert [each.status for each in read(tmp_path, json.dumps(record), "a.jsonl")] == [status]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("offsets", ["3 7;8 13", "3 7;9 14"])
def test_brat_fits_its_text_whatever_became_of_the_line_ends(tmp_path, line_end, offsets):
    write(tmp_path, {"a.txt": f"by John{line_end}Keats"})
    (document,) = read(tmp_path, f"T1\tPER {offsets}\tJohn Keats\n#1\tAnnotatorNotes T1\tpoet\n", "a.ann")
    assert (marked([document])[0][0].split(), document.spans[0].note) == (["John", "Keats"], "poet")
    with pytest.raises(FormatError, match="line 1: the text there is"):
        read(tmp_path, "T1\tPER 2 6\tJohn\n", "a.ann")


def test_prodigys_yes_or_no_records_add_up_to_one_answer(tmp_path):
    asked = [("reject", 0), ("accept", 2), ("accept", 4), ("reject", 6)]
    records = [
        {"text": "a b c d", "_view_id": "ner", "answer": x, "spans": [{"start": n, "end": n + 1, "label": "X"}]}
        for x, n in asked
    ]
    (document,) = read(tmp_path, json.dumps(records), "a.json")
    assert (document.status, marked([document])) == ("labelled", [("b", "X"), ("c", "X")])


def test_webanno_stacks_spans_and_marks_parts_of_tokens(tmp_path):
    content = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.ukp.pos.POS|PosValue\n#T_SP=custom.Name|id|value\n\n\n"
        "#Text=📖 Bank of\\_Leeds\n1-1\t0-2\t📖\tX\t_\t_\n1-2\t3-7\tBank\tN\t*[1]\tORG[1]\n"
        "1-3\t8-16\tof\\_Leeds\tN\t*[1]\tORG[1]\n1-3.1\t11-16\tLeeds\t_\t*[1]|*[2]\tORG[1]|LOC[2]\n\n"
        "#Text=Ada\n2-1\t17-20\tAda\tN\t*\t*\n"
    )
    assert marked(read(tmp_path, content)) == [("Bank of_Leeds", "ORG"), ("Leeds", "LOC"), ("Ada", "Name")]


@given(st.text(st.sampled_from(list("abS1 \n\t-'’s.,é\u0301漢_😀")), max_size=40))
def test_tokens_cover_all_but_spaces_in_order(text):
    tokens = tokenize(text)
    assert [edge for token in tokens for edge in token] == sorted(edge for token in tokens for edge in token)
    assert "".join("".join(text[start:end] for start, end in tokens).split()) == "".join(text.split())


@pytest.mark.parametrize("name", ["conll", "brat"])
def test_a_format_without_pages_counts_the_places_that_it_loses(tmp_path, name):
    documents = [Document("Keats ran", meta={"book": "b", "leaf": 0}), Document("Hunt ran")]
    writing = Writing()
    write_documents(documents, tmp_path / "out", name, writing)
    assert writing.notes == ["Metadata left out: 2 (book, leaf)"]
