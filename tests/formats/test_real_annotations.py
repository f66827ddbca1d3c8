"""Every real sample is read whole: its words and spans are those of a naive count."""

from collections import Counter
from functools import partial

import pytest

from formats.annotated import READABLE
from formats.annotated.files import annotation_files, read_documents, recognise
from formats.annotated.reading import Reading
from formats.annotated.tag_typos import MalformedTags
from formats.errors import FormatError
from tests.support import naive_counts

TYPOS = {"О": "O", "И-PERX": "I-PERX", "PEROSN": "PERSON"}  # in the annotators' own files
conll = partial(naive_counts.conll, fixes=TYPOS)
SAMPLES = {
    "exports/brat": ("brat", naive_counts.brat),
    "exports/conll-2012": ("conll-2012", naive_counts.conll_2012),
    "exports/doccano": ("doccano", naive_counts.doccano),
    "exports/label-studio": ("label-studio", naive_counts.label_studio),
    "exports/prodigy": ("prodigy", naive_counts.jsonl),
    "exports/webanno": ("webanno", naive_counts.webanno),
    "hipe-ajmc": ("hipe", naive_counts.hipe),
    "litbank": ("conll", conll),
    "litbank-names": ("jsonl", naive_counts.jsonl),
    "novels/annotators": ("conll", conll),
    "novels/doccano": ("doccano", naive_counts.doccano),
    "novels/editions/dekker_et_al": ("conll", conll),
    "novels/editions/litbank": ("conll", conll),
    "novels/editions/original_texts": ("text", naive_counts.plain_text),
    "novels/tool-runs": ("conll", conll),
    "wikigold": ("conll", conll),
}
REPEATS = "Spans that repeat another exactly, read once"


def unspaced(words):
    return "".join("".join(words).split())


@pytest.mark.parametrize("folder", SAMPLES)
def test_the_words_and_spans_read_are_those_in_the_file(shared_data, folder):
    format_name, count = SAMPLES[folder]
    paths = annotation_files(shared_data / folder)
    assert paths
    for path in paths:
        assert recognise(path) == format_name, path
        reading = Reading(TYPOS)
        documents = read_documents(path, reading)
        words, spans = count(path)
        is_whole = unspaced(each.text for each in documents) == unspaced(words)  # too long for pytest to compare
        assert is_whole, path
        repeats = 0 if format_name in ("conll", "hipe") else reading.counts[REPEATS]
        assert sum(len(each.spans) for each in documents) + repeats == spans, path


@pytest.mark.parametrize("folder", ["exports/brat", "exports/label-studio", "exports/prodigy", "exports/webanno"])
def test_the_reader_of_another_format_refuses_a_file_or_reads_the_same_words(shared_data, folder):
    for path in annotation_files(shared_data / folder):
        own = {unspaced(each.text) for each in read_documents(path, Reading())}
        for format_name in set(READABLE) - {"text"}:
            try:
                documents = read_documents(path, Reading(), format_name)
            except FormatError:
                continue
            is_same = {unspaced(each.text) for each in documents} == own
            assert is_same, (path, format_name)


def test_the_annotators_typos_are_found_and_nothing_else_is_taken_for_one(shared_data):
    fixes = {}
    refused = Counter()
    for folder, (format_name, _) in SAMPLES.items():
        for path in annotation_files(shared_data / folder) if format_name == "conll" else ():
            try:
                read_documents(path, Reading(), format_name)
            except MalformedTags as refusal:
                fixes |= refusal.fixes
                refused[folder] += 1
    assert (fixes, refused) == (TYPOS, {"novels/annotators": 9})


@pytest.mark.parametrize("name", ["doccano/made-in-browser/first.jsonl", "label-studio/made-in-browser/export.json"])
def test_a_span_drawn_after_an_emoji_has_its_words(shared_data, name):
    first, *_ = read_documents(shared_data / "exports" / name, Reading())
    assert first.text[first.spans[0].start : first.spans[0].end] == "Mary Shelley"
