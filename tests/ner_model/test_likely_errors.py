from dataclasses import replace
from itertools import islice
from random import Random

from formats.annotated.documents import Document, Span
from ner_model.disagreements import disagreements
from ner_model.likely_errors import errors_by_cross_validation, inconsistent_names, strongest_first, without_names
from ner_model.span_checks import SpanCheck
from ner_model.tagged_texts import TaggedText
from ner_model.texts import Scheme, TokenizedText, TokenSpan
from ner_model.training import fold_tagger
from ner_model.uncertainty_sampling import mixed_draws
from tests.support.entities import QUICK, stories


def paris(label, book):
    return TokenizedText.of(Document("in Paris", [Span(3, 8, label)]), book)


def test_of_a_name_labelled_two_ways_the_rarer_way_in_its_own_book_is_a_likely_error():
    novel = [paris("LOC", "novel")] * 3
    epic = [paris("PER", "epic")] * 2
    [error] = inconsistent_names([*novel, paris("PER", "novel"), *epic])
    assert (error.text_index, error.given.label, error.proposed.label, error.strength) == (3, "PER", "LOC", 0.75)


def test_no_fold_learns_a_name_that_it_is_tested_on():
    shared = [
        replace(tokenized, book=f"reprint {number}") for number, tokenized in enumerate(stories([0], lines=3) * 3)
    ]
    overlaps = []

    def tag_fold(training_texts, tested, fold):
        learned, asked = (
            {each.mention(span) for each in some for span in each.entities} for some in (training_texts, tested)
        )
        overlaps.append(learned & asked)
        return fold_tagger(QUICK, most_steps=1)(training_texts, tested, fold)

    errors_by_cross_validation([*shared, *stories(range(1, 7))], tag_fold)
    assert overlaps == [set()] * 3


def test_a_name_is_kept_out_even_where_nobody_marked_it_or_a_line_breaks_it():
    tokenized = TokenizedText.of(Document("Tom Jones ran\nit rained\nsaid Tom\nJones\nTom slept"))
    assert [" ".join(part.words) for part in without_names(tokenized, {"Tom Jones"})] == ["it rained", "Tom slept"]


def test_a_weak_models_disagreements_are_ignored():
    assert errors_by_cross_validation(stories(range(6)), fold_tagger(QUICK, most_steps=1)) == []


def test_folds_find_a_wrong_label_and_a_missed_span():
    pages = stories(range(12), lines=12)
    wrong = min(pages[0].entities)
    missed = min(pages[1].entities)
    pages[0] = replace(pages[0], entities=pages[0].entities ^ {wrong, TokenSpan(*wrong[:2], "ORG")})
    pages[1] = replace(pages[1], entities=pages[1].entities - {missed})
    found = {
        (error.text_index, error.given, error.proposed)
        for error in strongest_first(errors_by_cross_validation(pages, fold_tagger(QUICK)))[:2]
    }
    assert found == {(0, TokenSpan(*wrong[:2], "ORG"), wrong), (1, None, missed)}


def test_draws_take_the_least_sure_but_not_from_one_book_alone():
    unsure = {"a1": 1.0, "a2": 0.9, "b1": 0.8}
    books = {"a1": "a", "a2": "a", "b1": "b"}
    assert list(islice(mixed_draws(unsure, books, 1, Random(0)), 4)) == ["a1", "b1", "a2", None]
    assert set(islice(mixed_draws(unsure, books, 0, Random(0)), 9)) == {None}


def test_a_slip_ranks_above_a_rare_entity_that_the_model_overlooks():
    rare = TokenSpan(0, 0, "PER")
    too_long = TokenSpan(2, 4, "PER")
    invented = TokenSpan(6, 6, "PER")
    text = TokenizedText(["Zed", "met", "Tom", "Jones", ",", "and", "ran"], frozenset({rare, too_long, invented}))
    checks = {
        rare: SpanCheck(given=-5, weaker_end=-2, relabelled=-9, resized=-12),
        too_long: SpanCheck(given=-5, weaker_end=-8, relabelled=-15, resized=6),
        invented: SpanCheck(given=-14, weaker_end=-8, relabelled=-15, resized=-15),
    }
    tagged = TaggedText(text, Scheme(["PER"]), {TokenSpan(2, 3, "PER"): 0.99}, checks=checks)
    found = {each.given: each for each in disagreements(tagged)}
    assert found[too_long].proposed == TokenSpan(2, 3, "PER")
    assert found[too_long].chance > found[invented].chance > 0.3 > 0.05 > found[rare].chance
    assert len(found) == 3
