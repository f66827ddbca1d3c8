"""Each format gives back what it can hold."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import map_reduce

from formats.annotated import FORMATS
from formats.annotated.documents import Attributes, Document, Entity, Relation, Span
from formats.annotated.files import annotation_files, read_documents, write_documents
from formats.annotated.layers import flatten
from formats.annotated.paging import page_ranges
from formats.annotated.reading import Reading
from formats.annotated.relations import NumberedRelation, relation_count, with_relations
from formats.annotated.tags import SCHEMES
from formats.annotated.writing import Writing
from formats.tokens import tokenize

WORDS = ["Keats", "of", "O", "#", '"', ",", ";", "1", "📖", "e\u0301", "王女", "بيت", "B-PER", "[", "{", "\\n", "it's"]
SPACES = [" ", " ", "  ", "\n", "\r\n", "\t", "\xa0", "\u2028"]
LABELS = st.sampled_from(["PER", "LOC", "Work_of-art"])
NOTES = st.sampled_from(["", "", "a doubt: 📖"])


@st.composite
def documents(draw, whole_words=False):
    text = ""
    words = []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12)):
        text += draw(st.sampled_from(SPACES)) if text else ""
        words.append((len(text), len(text) + len(word)))
        text += word
    units = words if whole_words else [(at, at + 1) for at, letter in enumerate(text) if not letter.isspace()]
    places = st.tuples(st.sampled_from(units), st.sampled_from(units), LABELS)
    marked = {(min(a, b)[0], max(a, b)[1], label) for a, b, label in draw(st.lists(places, max_size=6))}
    spans = [
        Span(*each, draw(NOTES), draw(st.booleans())) for each in sorted(marked, key=lambda s: (s[0], -s[1], s[2]))
    ]
    return Document(text, spans, annotator=draw(st.sampled_from(["1", "Zoë"])), tokens=words if whole_words else None)


LINKS = ["", "", "Q1", "Wikidata:Q1", "https://example.org/a_b?c=%20;[1]", "novel/Mr. B 📖", "Scansion:50%25"]
ATTRIBUTES = {
    "gender": st.sampled_from(["f", "gender"]),
    "mythical": st.just(True),
    "type": st.sampled_from(["a|b\\", "*", "_", "two\r\nlines -> [2]", "100%20"]),
}


@st.composite
def detailed_documents(draw, whole_words=False):
    document = draw(documents(whole_words))
    attributes = st.fixed_dictionaries({}, optional=ATTRIBUTES).map(Attributes.of)
    spans = [replace(span, link=draw(st.sampled_from(LINKS)), attributes=draw(attributes)) for span in document.spans]
    ends = st.integers(0, max(len(spans) - 1, 0))
    relation = st.builds(NumberedRelation, ends, ends, st.sampled_from(["loves", "son_of"]))
    return replace(document, spans=with_relations(spans, draw(st.lists(relation, max_size=4 if spans else 0))))


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    def trip(written, name, writing=None, **options):
        path = tmp_path_factory.mktemp("trip") / ("out" if name == "brat" else f"out{FORMATS[name].suffix}")
        write_documents(written, path, name, writing or Writing(**options))
        return [each for file in annotation_files(path) for each in read_documents(file, Reading())]

    return trip


def marked(document, with_notes=True):
    return document.text, [span if with_notes else replace(span, note="", unsure=False) for span in document.spans]


def words_marked(document):
    return sorted(("".join(document.text[s.start : s.end].split()), s.label) for s in document.spans)


@pytest.mark.parametrize("name", ["jsonl", "parquet"])
@given(
    written=st.lists(documents(whole_words=True), min_size=1, max_size=3),
    status=st.sampled_from(["labelled", "skipped"]),
)
def test_our_own_formats_lose_nothing(round_trip, name, written, status):
    first = written[0]
    first.spans = [replace(span, region=True, boxes=((1, 2, 3, 4), (0, 0, 9, 9))) for span in first.spans]
    meta = {"book": "odes", "leaf": 0, "strategy": "random", "random_sample": False}
    written[0] = replace(
        first, name="n", status=status, page_label="POETRY", comment="=1", time="2020", seconds=1.5, meta=meta
    )
    assert round_trip(written, name) == written


@given(written=st.lists(documents(), min_size=1, max_size=3))
def test_doccano_keeps_text_spans_and_annotator(round_trip, written):
    assert [(marked(d), d.annotator, d.status) for d in round_trip(written, "doccano")] == [
        (marked(d, with_notes=False), d.annotator, "labelled") for d in written
    ]


@given(written=st.lists(documents(), min_size=1, max_size=3, unique_by=lambda d: d.text))
def test_label_studio_keeps_notes_skips_and_classes_too(round_trip, written):
    written[0] = replace(written[0], status="skipped", page_label="POETRY", comment="why", time="2020", seconds=2.5)
    assert round_trip(written, "label-studio") == written


@given(written=documents())
def test_brat_keeps_text_spans_and_notes(round_trip, written):
    assert list(map(marked, round_trip([written], "brat"))) == [marked(written)]


@pytest.mark.parametrize("scheme", [scheme for scheme in SCHEMES if scheme != "io"])
@given(written=st.lists(documents(whole_words=True), min_size=1, max_size=2))
def test_conll_keeps_tokens_and_every_layer(round_trip, scheme, written):
    def in_tokens(document):
        starts, ends = zip(*document.tokens, strict=True)
        words = [document.text[start:end] for start, end in document.tokens]
        return words, sorted((starts.index(s.start), ends.index(s.end), s.label) for s in document.spans)

    assert list(map(in_tokens, round_trip(written, "conll", scheme=scheme))) == list(map(in_tokens, written))


@given(written=documents())
def test_conll_cuts_tokens_rather_than_lose_a_span(round_trip, written):
    assert words_marked(*round_trip([written], "conll")) == words_marked(written)


@pytest.mark.parametrize(
    "name", ["jsonl", "parquet", "brat", "label-studio", "webanno", "doccano", "spacy", "conll", "web-annotation"]
)
@settings(max_examples=40)
@given(written=detailed_documents())
def test_each_kind_of_detail_comes_back_or_is_counted(round_trip, name, written):
    lacks = FORMATS[name].lacks.split()
    writing = Writing()
    (read,) = round_trip([written], name, writing)
    counts = {
        "link": ("Links", sum(bool(span.link) for span in written.spans)),
        "attributes": ("Attributes", sum(len(span.attributes) for span in written.spans)),
        "relations": ("Relations", relation_count(written.spans)),
    }
    for field, (kind, count) in counts.items():
        assert writing.left_out[kind] == (count if field in lacks else 0)
    if name != "conll":
        blank = {field: value for field, value in vars(Span(0, 0, "")).items() if field in lacks}
        assert marked(read) == (written.text, [replace(span, **blank) for span in written.spans])


@pytest.mark.parametrize("name", ["jsonl", "parquet", "label-studio"])
def test_attributes_of_any_json_type_come_back(round_trip, name):
    values = {
        "age": 3,
        "no": False,
        "tags": ["a", "b"],
        "one": ["a"],
        "link": "x",
        "deep": {"a": [1]},
        "long": "x" * 99,
    }
    written = Document("Keats", [Span(0, 5, "PER", attributes=Attributes.of(values))])
    assert round_trip([written], name)[0].spans == written.spans


def test_a_format_counts_an_entity_that_it_cannot_describe_once(round_trip):
    entities = {"Q1": Entity("John Keats"), "Q2": Entity("Leigh Hunt", aliases=("Hunt",))}
    written = Document("Keats Hunt", [Span(0, 5, "PER", link="Q1"), Span(6, 10, "PER", link="Q2")], entities=entities)
    for name, lost in (("parquet", 0), ("brat", 1), ("label-studio", 2)):
        writing = Writing()
        round_trip([written, written], name, writing)
        assert writing.left_out["Descriptions of entities"] == lost


@pytest.mark.parametrize("name", ["brat", "webanno"])
def test_a_relation_goes_with_a_span_of_white_space(round_trip, name):
    blank = Span(5, 6, "PER")
    writing = Writing()
    round_trip(
        [Document("Keats ran", [Span(0, 5, "PER", relations=(Relation("r", blank.place),)), blank])], name, writing
    )
    assert writing.left_out == {"Spans of white space": 1, "Relations": 1}


@given(written=detailed_documents(whole_words=True))
def test_hipe_never_gives_a_span_a_wrong_link(round_trip, written):
    written.spans = [replace(span, link=span.link.replace("Wikidata:Q1", "Q2")) for span in written.spans]
    writing = Writing()
    (read,) = round_trip([written], "hipe", writing)
    given_links = links_by_tokens(written)
    assert links_by_tokens(read).items() <= given_links.items()
    assert len(links_by_tokens(read)) + writing.left_out["Links"] == len(given_links)


def links_by_tokens(document):
    starts, ends = zip(*document.tokens, strict=True)
    return {(starts.index(s.start), ends.index(s.end), s.label): s.link for s in document.spans if s.link}


@given(written=detailed_documents(whole_words=True))
def test_conll_2012_keeps_which_mentions_belong_together(round_trip, written):
    def chains(document):
        by_link = map_reduce(links_by_tokens(document).items(), lambda pair: pair[1], lambda pair: pair[0][:2], set)
        return sorted(map(sorted, by_link.values()))

    writing = Writing()
    (read,) = round_trip([written], "conll-2012", writing)
    if writing.left_out["Links"]:
        assert all(any(set(chain) <= set(whole) for whole in chains(written)) for chain in chains(read))
    else:
        assert chains(read) == chains(written)


def test_pages_are_cut_between_related_spans_only_if_there_is_no_other_place():
    text = "A short line of it.\n" * 2000

    def cuts(start, end):
        target = Span(end, end + 1, "PER")
        spans = [Span(start, start + 1, "PER", relations=(Relation("r", target.place),)), target]
        return [cut for cut, _ in page_ranges(text, [Document(text, spans)])]

    assert cuts(5010, 7000)[1] == 5000
    assert cuts(0, 39_000)[1] == 6000


@given(written=documents())
def test_flattening_leaves_out_only_what_a_longer_or_earlier_span_overlaps(written):
    kept = flatten(written.spans)
    for span in written.spans:
        rivals = [other for other in kept if other != span and other.start < span.end and span.start < other.end]
        best = min(((other.start - other.end, other.start) for other in rivals), default=None)
        assert not rivals if span in kept else best <= (span.start - span.end, span.start)


@given(st.text())
def test_tokens_cover_all_but_white_space_in_order(text):
    assert "".join("".join(text[start:end].split()) for start, end in tokenize(text)) == "".join(text.split())


@given(st.lists(st.tuples(st.integers(0, 29_000), st.integers(1, 9000)), max_size=8))
def test_pages_are_never_cut_inside_a_span(places):
    text = "A short line of it.\n" * 2000
    spans = [Span(start, start + length, "PER") for start, length in places]
    pages = page_ranges(text, [Document(text, spans)])
    assert "".join(text[start:end] for start, end in pages) == text
    assert all(any(start <= span.start and span.end <= end for start, end in pages) for span in spans)
    assert len(pages) > 4 or spans
