"""BMES tags, slips in short labels and first lines, and the columns and comments beside the tags."""

import pytest

from formats.annotated.files import read_documents, write_documents
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags
from formats.annotated.writing import Writing
from formats.errors import FormatError
from tests.support.files import write

NAMES = "Ann\tB-PER\nLee\tI-PER\nof\tO\nAcme\tB-ORG\nLtd\tI-ORG\n\n"


def read(tmp_path, content, reading=None, name="a.conll"):
    return read_documents(write(tmp_path, {name: content}) / name, reading or Reading())


def marked(documents):
    return [(each.text[span.start : span.end], span.label) for each in documents for span in each.spans]


def converted(tmp_path, documents, name="conll", writing=None):
    write_documents(documents, tmp_path / "out", name, writing or Writing())
    return (tmp_path / "out").read_text()


def test_bmes_is_read_and_written(tmp_path):
    content = "王\tB-NAME\n小\tM-NAME\n明\tE-NAME\n李\tS-NAME\n来\tO\n\n"
    documents = read(tmp_path, content, name="a.bmes")
    assert marked(documents) == [("王 小 明", "NAME"), ("李", "NAME")]
    assert converted(tmp_path, documents, writing=Writing(scheme="bmes")) == content


@pytest.mark.parametrize(
    ("sound_names", "tags", "fix"),
    [
        (0, "B-PER I-PET", {"PET": "PER"}),
        (1, "B-PET I-PER", {"PET": "PER"}),
        (1, "B-PER I-PERS", {"PERS": "PER"}),
        (0, "B-ORG I-0RG", {"0RG": "ORG"}),
        (1, "B-0RG I-0RG", {"0RG": "ORG"}),
        (12, "B-PET O", {"PET": "PER"}),
        (12, "B-PERS I-PERS", {"PERS": "PER"}),
        (12, "B-OG O", {"OG": "ORG"}),
        (1, "B-PER M-PER", {"M-PER": "I-PER"}),
    ],
)
def test_a_slip_in_a_short_label_stops_the_file_until_it_is_mapped(tmp_path, sound_names, tags, fix):
    content = NAMES * sound_names + "Tom\t{}\nHale\t{}\n".format(*tags.split())
    with pytest.raises(MalformedTags, match=f"line ({6 * sound_names + 1}|{6 * sound_names + 2}):") as refusal:
        read(tmp_path, content)
    assert refusal.value.fixes == fix
    assert len(marked(read(tmp_path, content, Reading(fix)))) == 2 * sound_names + 1


@pytest.mark.parametrize(
    "content",
    [
        NAMES * 12 + "she\tB-PERX\n",
        NAMES * 12 + "Rex\tB-PET\n" * 4,
        NAMES * 2 + "Ann\tB-PER\nRex\tB-PET\n",
        "a\tB-A0\nb\tB-A1\n" * 12 + "c\tB-A2\n",
        "Ann\tI-PER\nRex\tI-PET\n",
    ],
    ids=range(5),
)
def test_short_labels_that_are_only_alike_are_read(tmp_path, content):
    assert marked(read(tmp_path, content))[-1][1] == content.split("-")[-1].strip()


@pytest.mark.parametrize("typed", ["X-PER", "BPRE", "B-", "PRE", "Per", "BB-PER", "Q", "OO", "B:PER", "B-PET"])
@pytest.mark.parametrize("second", ["O", "I-PER"])
def test_a_bad_tag_on_the_first_line_is_no_heading(tmp_path, typed, second):
    with pytest.raises(FormatError, match="line 1: "):
        read(tmp_path, f"Tom\t{typed}\nHale\t{second}\n\n" + NAMES * 12)


@pytest.mark.parametrize("first", ["Tom", "Tom\tWHO", "Tom\tNNP\tB-ORG"])
def test_the_first_token_of_a_name_is_no_heading(tmp_path, first):
    with pytest.raises(FormatError, match="line 1: "):
        read(tmp_path, f"{first}\nHale\tI-PER\n\n" + NAMES)


@pytest.mark.parametrize("heading", ["word\tNER", "original_word\tm_ner", "Wort\tEtikett", "Text\tBIO", "Chapter one"])
def test_a_heading_is_still_a_heading(tmp_path, heading):
    assert read(tmp_path, f"{heading}\n{NAMES}")[0].text == "Ann Lee of Acme Ltd"


@pytest.mark.parametrize(
    "content",
    [
        "Ann\tNNP\tB-NP\tB-PER\nran\tVBD\tB-VP\tO\n\n",
        "# sent_id = 1\n# text = O Ann\n1\tO\tUH\tO\n2\tAnn\tNNP\tB-PER\n\n"
        "# sent_id = 2\n1\t#\tSYM\tO\n2\tgo\tVB\tO\n\n",
        "token\tlemma\ttag\nAnn's\tAnn\tB-PER\nran\trun\tO\n\n",
        "-DOCSTART-\t-X-\tO\n\nAnn\tNNP\tB-PER\n\n-DOCSTART-\t-X-\tO\n\nran\tVBD\tO\n\n",
    ],
    ids=["chunks", "comments", "headings", "documents"],
)
@pytest.mark.parametrize("by_way_of", ["conll", "jsonl"])
def test_other_columns_and_comments_are_kept(tmp_path, content, by_way_of):
    between = converted(tmp_path, read(tmp_path, content), by_way_of)
    assert converted(tmp_path, read(tmp_path, between)) == content


def test_columns_and_comments_that_are_not_kept_are_named(tmp_path):
    reading = Reading(columns=[1])
    writing = Writing()
    documents = read(tmp_path, "word pos gold pred\n# first\nAnn NNP B-PER O\nran VBD O O\n# last\n", reading)
    converted(tmp_path, documents, "doccano", writing)
    assert reading.notes[1:] == ["Comment lines after the last token left out: 1", "Tag columns left out: 1 (pred)"]
    assert "Columns left out: 2 (pos, comment lines)" in writing.notes
