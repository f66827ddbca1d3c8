from random import Random

from hypothesis import given
from hypothesis import strategies as st

from formats.annotated.documents import Document, Span
from ner_model.tagged_texts import compatible
from ner_model.texts import NEWLINE, Scheme, TokenizedText, TokenSpan
from ner_model.windows import WIDEST, passages, windows
from tests.support.entities import stories


def test_a_line_break_is_a_token_and_a_broken_word_is_one_word():
    text = "Dear Mary\nShel-\nley wrote"
    tokenized = TokenizedText.of(Document(text, [Span(5, 19, "PER"), Span(0, len(text), "LETTER", region=True)]))
    assert tokenized.words == ["Dear", "Mary", NEWLINE, "Shelley", "wrote"]
    assert (tokenized.entities, tokenized.regions) == ({TokenSpan(1, 3, "PER")}, {TokenSpan(0, 4, "LETTER")})
    assert tokenized.char_span(TokenSpan(1, 3, "PER")) == Span(5, 19, "PER")


def test_a_span_grows_to_whole_tokens_and_one_of_white_space_goes():
    tokenized = TokenizedText.of(Document("Frankenstein\nslept", [Span(2, 7, "A"), Span(12, 13, "B")]))
    assert tokenized.entities == {TokenSpan(0, 0, "A")}


@given(st.integers(0, 3000))
def test_windows_keep_every_token_once_and_fit_the_encoder(length):
    cut = windows(length)
    assert [at for window in cut for at in window.kept] == list(range(length))
    assert all(each.start <= each.kept.start and each.kept.stop <= each.end <= each.start + WIDEST for each in cut)


@given(st.integers(0, 50))
def test_passages_lose_no_word_and_no_span(seed):
    [tokenized] = stories([seed], lines=60)
    cut = [passage for _, passage in passages(tokenized, Random(seed))]
    assert len(cut) > 3
    assert sum(each.word_count for each in cut) == tokenized.word_count
    named = sorted((each.mention(span), span.label) for each in cut for span in each.entities)
    assert named == sorted((tokenized.mention(span), span.label) for span in tokenized.entities)


def test_a_corpus_with_its_own_tokens_also_teaches_those_of_a_scan():
    tokenized = TokenizedText(["Mr.", "Hyde", "ran"], frozenset({TokenSpan(0, 1, "PER")}))
    cut = [passage for seed in range(30) for _, passage in passages(tokenized, Random(seed))]
    assert {each.mention(*each.entities) for each in cut} == {"Mr. Hyde", "Mr . Hyde"}


def test_spans_overlap_only_as_they_do_in_the_corpus():
    assert Scheme.of(stories([1])).overlaps == ["nested"]
    outer = TokenSpan(0, 3, "A")
    inner = TokenSpan(2, 3, "B")
    stacked = TokenSpan(0, 3, "B")
    crossing = TokenSpan(3, 5, "A")
    assert compatible([outer, inner, stacked, crossing], ["nested"]) == [outer, inner]
    assert compatible([outer, inner, stacked], ["stacked"]) == [outer, stacked]
    assert compatible([inner, outer], []) == [inner]
