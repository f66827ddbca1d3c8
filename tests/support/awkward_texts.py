"""Answers on which tools part ways: emoji, CRLF, nested spans, nothing found, and keys that only some rows have."""

from formats.annotated.documents import Document, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing


def marking(text, *marked, **details):
    spans = [Span(text.index(words), text.index(words) + len(words), label) for words, label in marked]
    return Document(text, spans, annotator="ann", **details)


def awkward_answers():
    return [
        marking("Rose 🌹 for Mary Shelley in Bath.", ("Mary Shelley", "PER"), ("Bath", "LOC"), meta={"id": "rose"}),
        marking("📜 A note.\r\nThe Bank of\r\nDublin wrote.", ("Bank of\r\nDublin", "ORG"), ("Dublin", "LOC")),
        marking("Nothing to mark here.", meta={"book": "odes", "leaf": 0, "tags": ["a", "b"]}),
        marking(
            "  Zoe\u0308 👩‍🔬 met\u2028王女\tat York \n",
            ("Zoe\u0308 👩‍🔬", "PER"),
            ("York", "LOC"),
            name="odes-4",
        ),
        marking("Ada's letter", ("Ada", "PER"), comment="a doubt", page_label="POETRY", meta={"filename": "a.txt"}),
    ]


def offsets(documents):
    return sorted((each.text, [(span.start, span.end, span.label) for span in each.spans]) for each in documents)


def written(documents, path, format_name):
    write_documents(documents, path, format_name, Writing())
    return path


def read_back(content, path):
    path.write_bytes(content)
    return read_documents(path, Reading())
