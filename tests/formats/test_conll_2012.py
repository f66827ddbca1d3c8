import re

import pytest

from formats.annotated.documents import Document, Span
from formats.annotated.files import read_documents, recognise, write_documents
from formats.annotated.reading import Reading
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.files import write

PART = """#begin document (nw/ode); part {0:03}
nw/ode {0} 0 John NNP (TOP(NP* - - - Ann (PERSON* (0|(1
nw/ode {0} 1 Keats NNP *) - - - Ann *) 0)
nw/ode {0} 2 's POS * - - - Ann * -
nw/ode {0} 3 ( NN *) - - - Ann * 1)

nw/ode {0} 0 He PRP * - - - Ben * (0)
nw/ode {0} 1 Rome NNP * - - - Ben (GPE) -

#end document
"""
TWO_PARTS = re.sub("(?m)^nw.*", lambda row: row[0].replace(" ", "\t"), PART.format(0) + PART.format(1))


def read(tmp_path, content, reading=None, name="a.conll"):
    return read_documents(write(tmp_path, {name: content}) / name, reading or Reading())


def groups(document):
    links = list(dict.fromkeys(span.link for span in document.spans if span.link))
    return [(document.text[s.start : s.end], s.label, links.index(s.link) if s.link else None) for s in document.spans]


@pytest.mark.parametrize("name", ["a.conll", "a.v4_gold_conll", "a.txt"])
def test_names_and_chains_are_read(tmp_path, name):
    reading = Reading()
    first, second = read(tmp_path, TWO_PARTS, reading, name)
    assert (first.name, second.name, first.text) == ("nw/ode", "nw/ode part 1", "John Keats 's (\nHe Rome")
    assert groups(first) == [
        ("John Keats 's (", "MENTION", 0),
        ("John Keats", "PERSON", 1),
        ("He", "MENTION", 1),
        ("Rome", "GPE", None),
    ]
    assert (list(first.columns), reading.notes) == (["pos", "parse", "speaker"], [])


def test_the_chains_of_two_documents_are_never_one_entity(tmp_path):
    first, second = read(tmp_path, TWO_PARTS)
    other, _ = read(tmp_path, TWO_PARTS.replace("Rome", "Pisa"))
    links = [{span.link for span in document.spans if span.link} for document in (first, second, other)]
    assert len(set.union(*links)) == 6


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("\n", "\t\t\r\n").encode("utf-16"),
        lambda text: text.replace("\t-\n", "\t\n"),
        lambda text: text.replace("\t-\n", "\t_\n"),
        lambda text: text.replace("\t", ","),
        lambda text: text.replace("(0|(1", "(1(0"),
        lambda text: "My novel\n\n" + text.replace("#begin", "# begin"),
        lambda text: text.replace("#end document\n", ""),
        lambda text: text.replace("\t(0)\n", "\t(ARG0*)\t(0)\n"),
        lambda text: re.sub(r"\t(\d)(?=\t)", r"\t\1.0", text),
        lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).replace('"-"', '""'),
    ],
    ids=range(11),
)
def test_the_same_is_read_however_the_file_was_saved(tmp_path, change):
    def essentials(content):
        return [(each.name, each.text, each.spans) for each in read(tmp_path, content)]

    assert essentials(change(TWO_PARTS)) == essentials(TWO_PARTS)


@pytest.mark.parametrize("start", ["", "{}\t", "ode\t{}\t", "ode\t0\t{}\t"])
def test_a_file_with_few_columns_is_read(tmp_path, start):
    rows = [start.format(number) + row for number, row in enumerate(["Ann\t(7)", "hid\t-", "herself\t(7)"])]
    (document,) = read(tmp_path, "\n".join(["#begin document ode", *rows, "#end document"]))
    assert (document.name, groups(document)) == ("ode", [("Ann", "MENTION", 0), ("herself", "MENTION", 0)])


def test_a_mention_in_two_chains_goes_to_the_longer(tmp_path):
    reading = Reading()
    (document,) = read(tmp_path, "#begin document\nAnn\t(1)|(2)\nshe\t(2)\nher\t(2)\nBen\t(1)\n#end document", reading)
    assert [group for *_, group in groups(document)] == [0, 0, 0, 1]
    assert reading.left_out == {"Further links of one span": 1}


def test_a_file_of_tags_with_the_same_first_line_is_plain_conll(tmp_path):
    write(tmp_path, {"a.conll": "#begin document (a)\nAnn\tB-PER\nran\tO\noff\tO\n"})
    assert recognise(tmp_path / "a.conll") == "conll"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\t0)\n", "\t-\n", "line 2: .*1 mention with no end"),
        ("(0|(1", "(0", "line 5: a mention of chain 1 ends here that never began"),
        ("\t(0)\n", "\tzero\n", "line 7: 'zero' in the last column"),
        ("\tKeats\t", "\t\t", "line 3: the row has no word"),
        ("\t(0)\n", "\t-3\n", r"line 7: a spreadsheet .* \(3\)"),
        ("(GPE)", "(GPE*", "line 8: a name begins here that never ends"),
        ("#begin document (nw/ode); part 001\n", "", "line 11: this row stands after #end"),
    ],
)
def test_a_refusal_names_its_line_and_cause(tmp_path, old, new, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, TWO_PARTS.replace(old, new, 1))


def test_a_file_comes_back_but_for_the_numbers_of_its_chains(tmp_path):
    writing = Writing()
    write_documents(read(tmp_path, TWO_PARTS), tmp_path / "out", "conll-2012", writing)
    renumbered = TWO_PARTS.replace("\t0)", "\tx").replace("\t1)", "\t0)").replace("\tx", "\t1)").replace("(0)", "(1)")
    assert ((tmp_path / "out").read_text(), writing.left_out) == (renumbered, {})


def test_what_the_brackets_cannot_show_is_counted(tmp_path):
    spans = [Span(0, 12, "ORG", link="a"), Span(5, 12, "X"), Span(8, 12, "LOC", link="b"), Span(8, 16, "ORG", link="a")]
    document = Document("Bank of Bath Ltd", spans, name="one name")
    writing = Writing()
    write_documents([document, document], tmp_path / "out", "conll-2012", writing)
    first, second = read_documents(tmp_path / "out", Reading())
    assert (first.name, second.name) == ("one_name", "one_name part 1")
    assert groups(first) == [("Bank of Bath", "ORG", 0), ("Bath", "MENTION", 1)]
    assert writing.left_out == {
        "Links": 2,
        "Overlapping spans": 4,
        "Labels of mentions inside other names": 2,
        "Ties between the chains of different documents": 2,
    }


def test_real_chains_come_back(shared_data, tmp_path):
    for path in (shared_data / "exports/conll-2012").iterdir():
        documents = read_documents(path, Reading())
        write_documents(documents, tmp_path / "out", "conll-2012", Writing())
        assert read_documents(tmp_path / "out", Reading()) == documents
