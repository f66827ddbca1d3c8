"""Damaged files are read, or refused in words. MUTATIONS=3000 tries more."""

import os
import random
import re
from contextlib import suppress

import pytest

from formats import images
from formats.annotated.documents import Attributes, Document, Place, Relation, Span
from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.books.files import take_inventory
from formats.books.grouping import group_into_books
from formats.books.pairing import arrange_leaves
from formats.books.reading import read_page
from formats.errors import FormatError, errors_naming
from formats.lexicons import read_lexicon
from formats.metadata import read_meta_xml, read_metadata_table
from formats.page_lists import read_page_list
from formats.tagged_poems import read_tagged_poems
from formats.text import read_text
from formats.trec import read_queries, read_runs
from formats.zips import unpack_zip
from tests.support import files, library_files
from tests.support.hipe import TWO_DOCUMENTS

pytestmark = pytest.mark.filterwarnings("ignore:::PIL")
MUTATIONS = int(os.environ.get("MUTATIONS", "120"))
TEXT = "Mary Shelley went to Bath.\nShe wrote there."
ODD = [
    b"",
    b"-1",
    b"0",
    b"9" * 25,
    b"1e999",
    b"nan",
    b"null",
    b"[]",
    b"{}",
    b'""',
    b"true",
    b"\xff",
    b"\0",
    b"\n",
    b"\t",
    b"\\ud800",
]


def book(path):
    for found in group_into_books(take_inventory([path], path.parent / "scratch", None).files, None):
        for leaf in arrange_leaves(found):
            read_page(leaf, None).text.pack_layout()


def annotations(path):
    for document in read_documents(path, Reading(), None):
        assert all(0 <= span.start < span.end <= len(document.text) for span in document.spans)


def as_text(read):
    return lambda path: list(read(read_text(path)))


SAMPLES = {
    "a_djvu.xml": (book, files.djvu(TEXT, TEXT)),
    "a.hocr": (book, files.hocr(TEXT)),
    "alto.xml": (book, files.alto(TEXT)),
    "abbyy.xml": (book, files.abbyy(TEXT)),
    "page.xml": (book, files.pagexml(TEXT)),
    "tei.xml": (book, library_files.MARKED_TEI),
    "names.xml": (annotations, library_files.MARKED_TEI),
    "a.epub": (book, library_files.epub({"one.xhtml": "<p>Mary</p>"})),
    "a.pdf": (book, files.pdf("Mary Shelley")),
    "a.png": (images.read_scan, files.image()),
    "a.tif": (
        lambda path: [images.read_scan(path, n) for n in images.page_frames(path)],
        files.image(file_format="TIFF", size=(9, 9)),
    ),
    "a.zip": (lambda path: unpack_zip(path, path.parent / "out"), files.zipped({"a/b.txt": TEXT, "c.txt": TEXT})),
    "a_meta.xml": (read_meta_xml, "<metadata><title>Odes</title><date>1820</date></metadata>"),
    "metadata.csv": (read_metadata_table, 'identifier,title,year\na,"Odes, new",1820\nb,Tales,1901\n'),
    "labels.csv": (annotations, "book,leaf,label,annotator,seconds\na,1,POETRY,anna,2.5\na,2,PROSE,ben,3\n"),
    "prodigy.jsonl": (
        annotations,
        '{"text":"Mary went","answer":"accept","tokens":[{"start":0,"end":4}],'
        '"spans":[{"start":0,"end":4,"label":"PER"}]}',
    ),
    "webanno.tsv": (
        annotations,
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.NamedEntity|value\n\n\n#Text=Mary went\n"
        "1-1\t0-4\tMary\tPER[1]\t\n1-2\t5-9\twent\t_\t\n",
    ),
    "hipe.tsv": (annotations, TWO_DOCUMENTS),
    "list.txt": (as_text(read_page_list), "odes 12\nodes 30-45\ntales"),
    "lexicon.tsv": (as_text(read_lexicon), "woe\tsadness\t1\nsun\tjoy\t0.5\n"),
    "lexicon.csv": (as_text(read_lexicon), "word,sadness,joy,total\nwoe,1,0,2\nsun,0,1,1\n"),
    "tagged.csv": (
        lambda path: read_tagged_poems(read_text(path)),
        "text,tags\n\"one\ntwo\",\"['Love', 'Sea']\"\nthree,a;b\n",
    ),
    "queries.csv": (as_text(read_queries), "id,query,description\n7,sea,Is it wet?\n"),
    "queries.jsonl": (as_text(read_queries), '{"_id": "7", "text": "sea"}'),
    "run.txt": (as_text(read_runs), "1 Q0 a 1 1.5 x\n1 Q0 b 2 1 x\n"),
}
WRITTEN = {
    "jsonl": "a.jsonl",
    "conll": "a.conll",
    "doccano": "d.jsonl",
    "label-studio": "a.json",
    "parquet": "a.parquet",
    "brat": "b",
    "conll-2012": "a.conll",
    "webanno": "a.tsv",
    "tei": "a.xml",
    "web-annotation": "a.jsonld",
}


def mutated(content, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        pieces = re.findall(rb"\w+|[^\w]", content) or [b""]
        at = chance.randrange(len(pieces))
        other = chance.randrange(len(pieces))
        ways = [[chance.choice(ODD)], [pieces[other]], [pieces[at]] * 2, [chance.randbytes(len(pieces[at]))]]
        pieces[at : len(pieces) if chance.random() < 0.05 else at + 1] = chance.choice(ways)
        content = b"".join(pieces)
    return content


def try_mutations(path, read):
    read(path)
    whole = path.read_bytes()
    refused = MUTATIONS
    for seed in range(MUTATIONS):
        path.write_bytes(mutated(whole, random.Random(seed)))
        with suppress(FormatError), errors_naming(path.name):  # as every caller does
            read(path)
            refused -= 1
    assert refused


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused(tmp_path, name):
    read, content = SAMPLES[name]
    try_mutations(files.write(tmp_path, {name: content}) / name, read)


@pytest.mark.parametrize("name", WRITTEN)
def test_a_damaged_export_is_read_or_refused(tmp_path, name):
    relation = Relation("visits", Place(21, 25, "LOC"))
    mary = Span(0, 12, "PER", link="Q1", attributes=Attributes.of({"gender": "f"}), relations=(relation,))
    document = Document(TEXT, [mary, Span(5, 12, "PER"), Span(21, 25, "LOC")], name="a", annotator="anna")
    path = tmp_path / WRITTEN[name]
    write_documents([document], path, name, Writing())
    try_mutations(next(path.glob("*.ann")) if path.is_dir() else path, annotations)
