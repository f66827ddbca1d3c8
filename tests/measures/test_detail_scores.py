import random
from dataclasses import replace

import pytest
from more_itertools import flatten
from sklearn.metrics import cohen_kappa_score

from formats.annotated.documents import Attributes, Document, Relation, Span
from measures.comparison import Rules, compare
from measures.detail_scores import details_between_people
from measures.groups import group_scores


def at(number, link="", to=None, label="knows", **attributes):
    """The span of that number, perhaps with a relation to another."""
    relations = () if to is None else (Relation(label, at(to).place),)
    return Span(2 * number, 2 * number + 1, "PER", link=link, attributes=Attributes.of(attributes), relations=relations)


def linked(links):
    return [at(number, link.strip("-")) for number, link in enumerate(links)]


def between(*pages, one_list_of_ids=True):
    answers = [(book, dict(zip("abc", sides, strict=False))) for book, *sides in pages]
    return details_between_people(answers, one_list_of_ids)


def test_spans_with_no_details_have_no_scores():
    assert between(("book", [at(0)], [at(0), at(1)])) is None


def test_links_are_compared_on_the_same_span_with_and_without_the_unlinked():
    scores = between(("book", linked("xxy--x"), linked("xyy-z")))
    assert (scores.links.spans, scores.links.set_by_neither, scores.links.set_by_one) == (5, 1, 1)
    assert scores.links.observed.value == pytest.approx(3 / 5)
    assert scores.links.kappa.value == pytest.approx(cohen_kappa_score(list("xxy--"), list("xyy-z")))
    assert (scores.links_set_by_both.spans, scores.links_set_by_both.observed.value) == (3, pytest.approx(2 / 3))


def test_kappa_over_many_books_is_scikit_learns_and_has_an_interval():
    rng = random.Random(0)
    firsts = [rng.choices("pqrstu-", k=20) for _ in range(12)]
    seconds = [[link if rng.random() < 0.7 else rng.choice("pqv-") for link in book] for book in firsts]
    kappa = between(*zip(range(12), map(linked, firsts), map(linked, seconds), strict=True)).links.kappa
    assert kappa.value == pytest.approx(cohen_kappa_score(list(flatten(firsts)), list(flatten(seconds))))
    assert kappa.low < kappa.value < kappa.high


def test_three_people_are_averaged_over_pairs_by_their_spans():
    scores = between(("book", linked("xxyy"), linked("xxyy"), linked("xy")))
    assert (scores.links.spans, scores.links.observed.value) == (8, pytest.approx(6 / 8))
    assert scores.links.kappa.value == pytest.approx(4 / 8)


def test_an_attribute_that_is_off_is_not_set():
    first = [at(0, real=True, role="speaker"), at(1, real=False), at(2, real=True), at(3)]
    second = [at(0, real=True, role="hearer"), at(1), at(2), at(3, role="")]
    scores = between(("book", first, second))
    real, role = scores.attributes
    assert (real.name, real.spans, real.set_by_neither, real.set_by_one) == ("real", 4, 2, 1)
    assert (real.observed.value, real.kappa.value, role.observed.value) == pytest.approx((0.75, 0.5, 0.75))
    assert scores.links is scores.groups is None


def test_relations_count_only_between_spans_that_both_marked_and_have_a_direction():
    first = [at(0, to=1), at(1, to=2), at(2, to=4), at(3, to=0, label="loves"), at(4)]
    second = [at(0, to=1), at(1), at(2, to=1), at(3, to=0, label="loves")]
    scores = between(("book", first, second))
    assert [(each.label, each.relations, each.f1.value) for each in scores.relations] == [
        ("", 6, pytest.approx(2 / 3)),
        ("knows", 4, 0.5),
        ("loves", 2, 1),
    ]
    assert scores.relations_left_out == 1


def test_groups_run_across_the_pages_of_a_book_and_no_further():
    pages = [(linked("x"), linked("p")), (linked("x"), linked("q"))]
    assert between(*(("book", *page) for page in pages)).groups.b_cubed.f1.value == pytest.approx(2 / 3)
    apart = between(("one", *pages[0]), ("two", *pages[1])).groups
    assert apart.b_cubed.f1.value == 1
    assert apart.conll_f1.undefined == "no entity is named twice"


def test_groups_are_scored_on_all_spans_and_on_those_that_both_marked():
    scores = between(("book", linked("xxx--"), linked("ppp-")))
    expected = group_scores({0: "x", 1: "x", 2: "x", 3: 3, 4: 4}, {0: "p", 1: "p", 2: "p", 3: 3})
    assert (scores.groups.spans, scores.groups.conll_f1.value) == (5, pytest.approx(expected.conll_f1))
    assert (scores.groups_of_shared_spans.spans, scores.groups_of_shared_spans.conll_f1.value) == (4, 1)


@pytest.mark.parametrize(
    ("first", "second", "is_compared"),
    [
        ("Q1", "Q2", True),
        ("ann", "ann", True),
        ("ann", "anne", False),
        ("0", "0", False),
        ("http://a.org/7", "http://a.org/7", True),
    ],
)
def test_files_links_are_compared_only_if_they_share_ids(first, second, is_compared):
    scores = between(("book", [at(0, first)], [at(0, second)]), one_list_of_ids=False)
    assert (scores.links is not None, scores.groups.b_cubed.f1.value) == (is_compared, 1)


def test_a_wikidata_id_is_the_same_link_as_its_uri():
    scores = between(("book", [at(0, "Q1")], [at(0, "http://www.wikidata.org/entity/Q1")]), one_list_of_ids=False)
    assert scores.links.observed.value == 1


def novel(text, label, links):
    """Each name gets the next link, and the first is related to the second."""
    spans = []
    for name, link in zip(("Emma", "Mr. Knightley", "Miss Woodhouse", "Harriet"), links, strict=True):
        start = text.index(name)
        spans.append(Span(start, start + len(name), label, link=link, attributes=Attributes.of({"sex": name[:2]})))
    spans[0] = replace(spans[0], relations=(Relation("meets", spans[1].place),))
    return Document(text, spans, "Emma")


TEXT = "In the morning Emma met Mr. Knightley, who honoured Miss Woodhouse and said nothing of Harriet at all."
LINKS = ("emma", "george", "emma", "harriet")


def test_details_survive_another_edition_and_renamed_labels():
    run = novel(
        "CHAPTER I\n\n" + TEXT.replace("honoured", "honored").replace(",", " ,"),
        "PERSON",
        ("emma", "george", "x", "harriet"),
    )
    gold = novel(TEXT, "PER", LINKS)
    found = compare([gold], [run], Rules({"PERSON": "PER"}, flatten=True))
    assert found.cards["exact"].total.f1 == 1
    assert (found.details.links.spans, found.details.links.observed.value) == (4, 0.75)
    assert found.details.attributes[0].observed.value == 1
    assert (found.details.relations[0].relations, found.details.relations[0].f1.value) == (2, 1)
    b_cubed = found.details.groups.b_cubed
    assert (b_cubed.precision, b_cubed.recall) == (1, 0.75)


def test_a_gold_span_in_text_that_the_run_lacks_keeps_its_group():
    ending = " Much later, in quite another part of the county, Nurse went home."
    gold = novel(TEXT + ending, "PER", LINKS)
    start = gold.text.index("Nurse")
    gold.spans.append(Span(start, start + 5, "PER", link="emma"))
    details = compare([gold], [novel(TEXT, "PER", LINKS)], Rules()).details
    assert details.groups.muc.recall == 0.5
    assert details.groups_of_shared_spans.muc.recall == 1


@pytest.mark.parametrize("prefix", ["", "Title. "])
def test_details_do_not_sway_the_scores_of_spans(prefix):
    gold = novel(TEXT, "PER", LINKS)
    run = novel(prefix + TEXT, "PER", "abcd")
    run.spans = [*run.spans[:3], replace(run.spans[0], link="twin")]
    bare = [replace(each, spans=[Span(*span.place) for span in each.spans]) for each in (gold, run)]
    with_details = compare([gold], [run], Rules())
    without = compare(bare[:1], bare[1:], Rules())
    assert with_details.cards == without.cards
    assert all(with_details.errors(measure) == without.errors(measure) for measure in without.cards)
    assert without.details is compare([gold], bare[1:], Rules()).details is None
