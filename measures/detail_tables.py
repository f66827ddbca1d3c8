"""The rows in which a terminal or a data card shows the scores of links, attributes, relations and groups."""

from collections.abc import Iterator
from typing import NamedTuple

from measures.detail_scores import DetailScores, F1Score, GroupingScores, ValueScores


class F1Row(NamedTuple):
    name: str
    size: int  # spans, or relations
    score: F1Score


def value_rows(scores: DetailScores) -> dict[str, ValueScores]:
    rows = {"Link": scores.links, "Link, where both gave one": scores.links_set_by_both}
    rows |= {f"Attribute {each.name}": each for each in scores.attributes}
    return {name: row for name, row in rows.items() if row}


def relation_rows(scores: DetailScores) -> list[F1Row]:
    return [
        F1Row(f"Relation {each.label}" if each.label else "Relations", each.relations, each)
        for each in scores.relations
    ]


def group_rows(scores: DetailScores) -> Iterator[F1Row]:
    if scores.groups and scores.groups_of_shared_spans:
        yield from _grouping_rows(scores.groups, "")
        if scores.groups_of_shared_spans.spans < scores.groups.spans:
            yield from _grouping_rows(scores.groups_of_shared_spans, ", spans that both marked")


def _grouping_rows(scores: GroupingScores, suffix: str) -> list[F1Row]:
    measures = {
        "B³": scores.b_cubed,
        "MUC": scores.muc,
        "CEAF-e": scores.ceaf_e,
        "CoNLL": F1Score(None, None, scores.conll_f1),
    }
    return [F1Row(name + suffix, scores.spans, score) for name, score in measures.items()]


def detail_notes(scores: DetailScores) -> Iterator[str]:
    if scores.links:
        yield (
            "A span that both left unlinked counts as agreeing. "
            f"Unlinked by both: {scores.links.set_by_neither:,}. Linked by only one: {scores.links.set_by_one:,}."
        )
    elif scores.groups:
        yield "The links do not come from one list of ids, so only the groups that they form are compared."
    if scores.relations_left_out:
        yield f"Relations left out because the other side lacks one of their spans: {scores.relations_left_out:,}."
