"""doccano, Label Studio, Prodigy and our own JSON: what is read, what is kept, and what is counted."""

import json

import pytest

from formats.annotated.documents import Document
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.awkward_texts import awkward_answers, offsets, written

TEXT = "John Keats wrote."
KEATS = {"start": 0, "end": 10, "text": "John Keats"}
PER = KEATS | {"labels": ["PER"]}
DETAILS = {"annotator": 1, "annotation_id": 1}


@pytest.fixture
def read(tmp_path):
    def documents_and_notes(*records):
        (tmp_path / "in.json").write_text(json.dumps(records))
        reading = Reading()
        return read_documents(tmp_path / "in.json", reading), reading.notes

    return documents_and_notes


def marked(document):
    return [(document.text[span.start : span.end], span.label, span.note) for span in document.spans]


def result(kind, value, **more):
    return {"id": "a", "from_name": "control", "to_name": "text", "type": kind, "value": value} | more


def task(*results, data=None, **more):
    return {"id": 1, "data": data or {"text": TEXT}, "annotations": [{"result": list(results)}]} | more


@pytest.mark.parametrize(
    ("results", "label", "attribute"),
    [
        ([result("taxonomy", KEATS | {"taxonomy": [["PER", "Poet"]]})], "PER/Poet", None),
        ([result("choices", KEATS | {"choices": ["PER"]})], "PER", None),
        ([result("taxonomy", KEATS | {"taxonomy": [["Poet", "Lyric"]]}), result("labels", PER)], "PER", "Poet/Lyric"),
        ([result("labels", PER), result("rating", KEATS | {"rating": 4})], "PER", 4),
        ([result("labels", PER), result("textarea", KEATS | {"text": ["which?"]})], "PER", "which?"),
    ],
)
def test_label_studio_regions_get_their_label_and_attributes_from_any_control(read, results, label, attribute):
    (document,), notes = read(task(*results))
    assert (marked(document), notes) == ([("John Keats", label, "")], [])
    assert document.spans[0].attributes.as_dict().get("control") == attribute


def test_label_studio_controls_for_links_and_notes_are_known_by_name(read):
    link = result("textarea", KEATS | {"text": ["Q82083"]}, from_name="wikidata_id")
    note = result("textarea", KEATS | {"text": ["which?"]}, from_name="Comment")
    (document,), _ = read(task(link, note, result("labels", PER)))
    assert [(span.link, span.note, span.attributes) for span in document.spans] == [("Q82083", "which?", ())]


@pytest.mark.parametrize(
    ("direction", "sources"), [("right", ["John Keats"]), ("left", ["Keats"]), ("bi", ["John Keats", "Keats"])]
)
def test_label_studio_relations_follow_their_arrows(read, direction, sources):
    surname = result("labels", PER | {"start": PER["start"] + 5, "text": "Keats"}, id="b")
    arrow = {"type": "relation", "from_id": "a", "to_id": "b", "direction": direction}
    (document,), notes = read(task(arrow, result("labels", PER), surname))
    assert [document.text[span.start : span.end] for span in document.spans if span.relations] == sources
    assert notes == [f"Relations with no label, read as related: {len(sources)}"]


@pytest.mark.parametrize("counted", [{"globalOffsets": {"start": 10, "end": 15}}, {}])
def test_label_studio_html_is_read_as_its_words(read, counted):
    markup = {"html": "<h1>Odes</h1><p>🌹 &amp;<br> <b>Keats</b></p><!-- a remark -->"}
    value = {"start": "/p[1]/b[1]/text()[1]", "end": "/p[1]/b[1]/text()[1]", "startOffset": 0, "endOffset": 5}
    value |= {"text": "Keats", "hypertextlabels": ["PER"]} | counted
    (first, second), _ = read(task(result("hypertextlabels", value), data=markup), task(data={"html": "<p>Hunt</p>"}))
    assert (first.text, marked(first), first.meta["html"]) == (
        "Odes\n🌹 &\n Keats",
        [("Keats", "PER", "")],
        markup["html"],
    )
    assert second.text == "Hunt"


def test_label_studio_html_offsets_choose_among_equal_words(read):
    value = {
        "start": "/p[2]",
        "end": "/p[2]",
        "globalOffsets": {"start": 3, "end": 6},
        "text": "Ada",
        "labels": ["PER"],
    }
    (document,), _ = read(task(result("labels", value), data={"text": "<p>Ada</p><p>Ada</p><p>Ada</p>"}))
    assert offsets([document]) == [("Ada\nAda\nAda", [(4, 7, "PER")])]


def test_label_studio_paragraphs_are_lines(read):
    dialogue = [{"author": "A", "text": "Who?"}, {"author": "B", "text": "🌹 Keats."}]
    value = {"start": "1", "end": "1", "startOffset": 3, "endOffset": 8, "text": "Keats", "paragraphlabels": ["PER"]}
    (document,), _ = read(task(result("paragraphlabels", value), data={"dialogue": dialogue}))
    assert (document.text, marked(document)) == ("Who?\n🌹 Keats.", [("Keats", "PER", "")])


def test_label_studio_results_that_are_not_read_are_counted_and_named(read):
    results = [
        result("labels", PER, score=0.9),
        result("rectanglelabels", {"x": 1, "y": 1, "rectanglelabels": ["Plate"]}),
        result("labels", {"start": 0.5, "end": 1.5, "channel": 0, "labels": ["Speech"]}),
        result("rating", {"rating": 3}),
        result("choices", {"choices": ["ode", "sonnet"]}),
        {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["wrote"]},
        result("labels", {"start": 11, "end": 16, "text": "wrote", "labels": []}, id="b"),
    ]
    (document,), notes = read(task(*results, predictions=[{}], reviews=[{"accepted": False}]))
    assert (marked(document), document.page_label) == ([("John Keats", "PER", "")], "")
    assert sorted(notes) == [
        "Further class labels left out: 2 (ode, sonnet)",
        "Keys of spans left out: 1 (score)",
        "Keys of tasks left out: 1 (reviews)",
        "Other kinds of result left out: 3 (rectanglelabels, labels, rating)",
        "Predictions left out: 1",
        "Regions with no label left out: 1",
        "Relations left out: 1 (wrote)",
    ]


def test_label_studio_text_is_the_field_that_regions_quote(read):
    data = {"line": TEXT, "gloss": "A much longer remark on Keats and his odes."}
    other = result("labels", {"start": 24, "end": 29, "text": "Keats", "labels": ["PER"]}, to_name="gloss")
    documents, notes = read(
        task(result("labels", PER), data=data), task(result("labels", PER), other, data=data), task(data=data)
    )
    assert [(each.text, len(each.spans)) for each in documents] == [(TEXT, 1), (TEXT, 1), (TEXT, 0)]
    assert notes == ["Regions of a task's other texts left out: 1 (gloss)"]


@pytest.mark.parametrize(
    "data",
    [
        {"text": "/data/upload/7/one.txt"},
        {"text": "/data/local-files/?d=my books/one.txt"},
        {"text": "s3://novels/one"},
        {"url": "https://example.org/one", "title": "A title that is longer than the address"},
    ],
)
@pytest.mark.parametrize("start", [0, 900])
def test_label_studio_text_given_by_address_is_refused(read, data, start):
    with pytest.raises(FormatError, match=r"holds a path, .* and not the text"):
        read(task(result("labels", {"start": start, "end": start + 4, "labels": ["PER"]}), data=data))


def test_an_address_among_texts_is_a_text(read):
    documents, _ = read(task(), task(data={"text": "https://example.org/"}))
    assert documents[1].text == "https://example.org/"
    with pytest.raises(FormatError, match="holds a path"):
        read(task(data={"text": "https://example.org/"}))


@pytest.mark.parametrize(
    ("row", "page_label", "meta"),
    [
        ({"text": TEXT, "source": "odes.txt", "id": 1, "ner": [PER]}, "", {"source": "odes.txt"}),
        ({"text": TEXT, "source": "odes.txt", "id": 1, "genre": "ode", "ner": [PER]}, "ode", {"source": "odes.txt"}),
        ({"id": 1, "text": TEXT, "source": "odes.txt", "ner": [PER]}, "", {"source": "odes.txt"}),
        ({"id": 1, "text": TEXT, "source": "odes.txt", "ner": [PER], "genre": "ode"}, "ode", {"source": "odes.txt"}),
        ({"id": 1, "text": TEXT, "source": "odes.txt", "genre": "ode"}, "ode", {"source": "odes.txt"}),
        ({"text": TEXT, "id": 1, "genre": "ode", "mood": "sad"}, "", {"genre": "ode", "mood": "sad"}),
        ({"text": TEXT, "id": 1, "ner": [PER], "comment": "a doubt"}, "", {}),
        ({"text": TEXT, "id": 1, "genre": [{"taxonomy": [["verse", "ode"]]}]}, "verse/ode", {}),
        ({"text": TEXT, "plate": {"x": 1, "y": 2}, "id": 1, "genre": "ode"}, "ode", {"plate": {"x": 1, "y": 2}}),
    ],
)
def test_json_min_tells_a_class_label_from_a_column_of_data(read, row, page_label, meta):
    (document,), _ = read(row | DETAILS)
    assert (document.page_label, document.meta) == (page_label, {"id": 1} | meta)
    assert len(document.spans) == ("ner" in row)


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "id": 1, "ner": [PER], "annotator": 1.0, "annotation_id": 1, "source": "odes.txt"},
        {"annotation_id": 1, "annotator": 1, "id": 1, "ner": [PER], "source": "odes.txt", "text": TEXT},
    ],
)
def test_json_min_in_another_order_gives_no_class_label_and_says_so(read, row):
    (document,), (note,) = read(row)
    assert (len(document.spans), document.annotator, document.page_label) == (1, "1", "")
    assert note.endswith("1 (source)")


def test_prodigys_unknown_answer_is_no_skip(read):
    with pytest.raises(FormatError, match="must be accept, reject or ignore"):
        read({"text": TEXT, "_input_hash": 1, "answer": "Accept"})


def test_doccano_rows_have_the_same_keys_and_only_ascii(tmp_path):
    lines = written(awkward_answers(), tmp_path / "out", "doccano").read_bytes().decode("ascii").splitlines()
    rows = list(map(json.loads, lines))
    assert len({tuple(row) for row in rows}) == 1
    assert not any(value is None for row in rows for value in row.values())
    assert "filename" not in rows[0]


def test_class_labels_alone_go_where_doccanos_projects_of_classes_look(tmp_path):
    path = written([Document(TEXT, page_label="POETRY")], tmp_path / "out", "doccano")
    assert json.loads(path.read_text())["label"] == ["POETRY"]
    reading = Reading()
    assert read_documents(path, reading)[0].page_label == "POETRY"
    assert reading.notes == []


def test_an_earlier_answers_keys_in_a_doccano_export_are_left_out(read):
    ours = {"user": "ann", "done": True, "cats": ["ode"], "made_by": "machine", "source": "odes"}
    (document,), notes = read({"id": 1, "text": TEXT} | ours | {"label": [], "Comments": []})
    assert document == Document(TEXT, name="1", status="unlabelled", meta={"id": 1, "source": "odes"})
    assert notes[0].endswith("left out: 4 (user, done, cats, made_by)")


@pytest.mark.parametrize("format_name", ["jsonl", "parquet", "doccano", "label-studio"])
@pytest.mark.parametrize(("name", "identifier"), [("7", 7), ("ode-7", "ode-7"), ("odes", 0)])
def test_ids_and_metadata_are_kept(tmp_path, format_name, name, identifier):
    meta = {"id": identifier, "year": 1819, "answer": "no", "tags": ["a"], "meta": {"shelf": "B"}, "made_by": "machine"}
    sent = [Document(TEXT, name=name, annotator="ann", comment="why", meta=meta), Document("Hunt", annotator="bob")]
    writing = Writing()
    write_documents(sent, tmp_path / "out", format_name, writing)
    reading = Reading()
    back = read_documents(tmp_path / "out", reading)
    assert back == sent
    assert writing.notes + reading.notes == []


@pytest.mark.parametrize("format_name", ["jsonl", "parquet"])
def test_metadata_never_replaces_a_key_of_the_format_and_columns_are_kept(tmp_path, format_name):
    sent = Document("Keats", tokens=[(0, 5)], columns={"lemma": ["keats"]}, meta={"status": "draft", "odd": "\ud83d"})
    (back,) = read_documents(written([sent], tmp_path / "out", format_name), Reading())
    assert (back.status, back.columns) == ("labelled", sent.columns)
    assert back.meta == {"meta_status": "draft", "odd": "\ud83d"}


SPAN = KEATS | {"label": "PER", "kb_id": "Q82083"}


@pytest.mark.parametrize("record", [{"spans": [SPAN]}, {"spans": [SPAN], "answer": "accept"}, {"entities": [SPAN]}])
def test_unknown_keys_of_spans_and_relations_are_counted_and_named(read, record):
    (document,), notes = read({"text": TEXT, "relations": [{"label": "wrote"}], "source": "odes"} | record)
    assert (marked(document), document.meta) == ([("John Keats", "PER", "")], {"source": "odes"})
    assert sorted(notes) == ["Keys of spans left out: 1 (kb_id)", "Relations left out: 1 (wrote)"]


def test_a_span_that_quotes_other_words_is_noted(read):
    _, notes = read({"text": "🌹 " + TEXT, "spans": [KEATS | {"label": "PER"}]})
    assert notes == ["Spans whose offsets mark other words than they quote: 1 (John Keats)"]


def test_spans_under_another_key_do_not_pass_for_metadata(read):
    with pytest.raises(FormatError, match="spans seem to be under 'mentions'"):
        read({"text": TEXT, "mentions": [SPAN]})


def test_prodigys_several_choices_are_counted(read):
    (document,), notes = read({"text": TEXT, "answer": "accept", "accept": ["ode", "sonnet"]})
    assert (document.page_label, notes) == ("", ["Class labels left out: 2 (ode, sonnet)"])
