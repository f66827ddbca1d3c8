"""Matching a gold answer's recorded decisions to the page's present disputes.

A dispute has no id. Its kind and edges shift when an answer changes, or when the gold has a span of its own there.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from annotations.adjudication.cases import Case
from annotations.models import Decision
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.reading import carrier
from measures.disputes import Dispute


@dataclass
class EarlierDecisions:
    by_dispute: dict[int, Decision]  # by its place in the case's list
    of_page: Decision | None
    lapsed: list[Decision]  # those whose disputes no longer exist


def earlier_decisions(case: Case) -> EarlierDecisions:
    decisions = list(case.gold.decisions.order_by("pk")) if case.gold else []
    if decisions and case.gold and case.gold.text_version != case.text_version:
        carry_decisions(decisions, carrier(case.page_id, case.gold.text_version, case.text_version))
    of_page = next((decision for decision in decisions if not decision.kind), None)
    unmatched = {decision.pk: decision for decision in decisions if decision.kind}
    if of_page and not unmatched:  # there was no dispute then, so the page's rule covers any that it has now
        return EarlierDecisions(dict.fromkeys(range(len(case.disputes)), of_page), of_page, [])
    pairs = [
        (likeness, place, decision.pk)
        for place, dispute in enumerate(case.disputes)
        for decision in unmatched.values()
        if (likeness := _likeness(decision, dispute))
    ]
    by_dispute: dict[int, Decision] = {}
    for _, place, decision in sorted(pairs, key=lambda pair: -pair[0]):
        if place not in by_dispute and decision in unmatched:
            by_dispute[place] = unmatched.pop(decision)
    return EarlierDecisions(by_dispute, of_page, list(unmatched.values()))


def carry_decisions(decisions: Iterable[Decision], through: Carrier) -> None:
    """Move the objects, in memory. One about the page as a whole has no range."""
    for decision in decisions:
        if decision.start < decision.end:
            decision.start, decision.end, _ = through.carry(decision.start, decision.end)


def _likeness(decision: Decision, dispute: Dispute) -> float:
    """Return the share of their text that they have in common, or 2 for an exact match, so that it wins."""
    if (decision.kind, decision.start, decision.end) == (dispute.kind, dispute.start, dispute.end):
        return 2
    shared = min(decision.end, dispute.end) - max(decision.start, dispute.start)
    whole = max(decision.end, dispute.end) - min(decision.start, dispute.start)
    return shared / whole if shared > 0 else 0
