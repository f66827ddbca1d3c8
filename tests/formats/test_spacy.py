import json
import pickle
import sys
import zlib

import pytest

from formats.annotated.documents import UNLABELLED, Document, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.files import write

TEXT = " 📖 Bank of  Leeds's\r\nclerk, ex-\nample "
WRITTEN = [
    Document(TEXT, [Span(3, 17, "ORG"), Span(12, 16, "LOC")], name="7", annotator="ann", meta={"book": "odes"}),
    Document("Nothing", name="8", page_label="PROSE", meta={"id": 8}),
    Document("Not begun", status=UNLABELLED),
]


def essence(documents):
    return [(d.text, d.spans, d.name, d.annotator, d.status, d.page_label, d.meta) for d in documents]


def test_entities_and_groups_of_spans_are_read_and_the_rest_is_counted(tmp_path):
    keats = {"start": 2, "end": 7, "label": "PER"}
    record = {
        "text": "📖 Keats ran",
        "ents": [keats],
        "spans": {"sc": [keats | {"kb_id": "Q1"}, keats | {"end": 11, "label": "ACT"}], "ref": [keats | {"label": ""}]},
        "sents": [{"start": 0, "end": 11}],
        "tokens": [{"id": 0, "start": 2, "end": 7, "lemma": "keats", "dep": "nsubj"}],
    }
    reading = Reading()
    (document,) = read_documents(write(tmp_path, {"a.json": json.dumps(record)}) / "a.json", reading)
    assert document.spans == [Span(2, 11, "ACT"), Span(2, 7, "PER", link="Q1")]
    assert (document.tokens, document.columns) == ([(2, 7)], {"lemma": ["keats"]})
    assert reading.left_out == {"Spans with no label": 1, "Sentences": 1, "Keys of tokens": 1}


@pytest.mark.parametrize("name", ["spacy", "docbin"])
def test_what_is_written_comes_back(tmp_path, name):
    if name == "docbin":
        pytest.importorskip("spacy")
    write_documents(WRITTEN, tmp_path / "out", name, Writing())
    reading = Reading()
    assert essence(read_documents(tmp_path / "out", reading)) == essence(WRITTEN)
    assert reading.notes == []


def test_spacy_itself_reads_our_json(tmp_path):
    spacy = pytest.importorskip("spacy")
    write_documents(WRITTEN[:1], tmp_path / "out", "spacy", Writing())
    doc = spacy.tokens.Doc(spacy.vocab.Vocab()).from_json(json.loads((tmp_path / "out").read_text("utf-8")))
    assert (doc.text, [each.text for each in doc.ents]) == (TEXT, ["Bank of  Leeds"])
    assert [each.text for each in doc.spans["sc"]] == ["Bank of  Leeds", "Leed"]


def test_a_docbin_without_spacy_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    write(tmp_path, {"a.bin": zlib.compress(b"\x82\xa7version\xa30.1\xa5attrs\x90")})
    with pytest.raises(FormatError, match="pip install"):
        read_documents(tmp_path / "a.bin", Reading())


def test_a_pickle_is_refused(tmp_path):
    write(tmp_path, {"a.spacy": pickle.dumps({"text": "Keats"})})
    with pytest.raises(FormatError, match="is no DocBin"):
        read_documents(tmp_path / "a.spacy", Reading())
