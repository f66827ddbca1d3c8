"""Recording the disputes that a gold answer settles, each with the rule cited for it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotations.adjudication.cases import Case
from annotations.adjudication.citations import EarlierDecisions, earlier_decisions
from annotations.core.contents import Content
from annotations.models import Decision, Gold
from measures.disputes import Dispute


@dataclass(frozen=True)
class Citation:
    dispute: int | None  # its place in the case's list; None for the page as a whole
    rule: int | None = None
    cause: str = ""


def record_decisions(case: Case, gold: Gold, answer: Content, citations: Iterable[Citation]) -> None:
    """`case` is the page before this gold. The previous gold's citations are kept unless replaced."""
    earlier = earlier_decisions(case)
    cited = {citation.dispute: citation for citation in citations}
    decisions = []
    for place, dispute in enumerate(case.disputes):
        decision = _decision(dispute, cited.get(place) or earlier.by_dispute.get(place))
        decision.with_majority = case.follows_majority(dispute, answer)
        decisions.append(decision)

    # These were not in the case's list, so they take the rule that was cited for the whole page.
    decisions += [_decision(dispute, cited.get(None)) for dispute in _adjudicators_own(case, answer)]

    for decision in filter(_cites, earlier.lapsed):
        decision.pk = None  # so that a copy is saved
        decisions.append(decision)

    of_page = cited.get(None) or _lasting_page_citation(earlier, decisions)
    if of_page and _cites(of_page):
        decisions.append(Decision(rule=of_page.rule, cause=of_page.cause))
    for decision in decisions:
        decision.gold = gold
    Decision.objects.bulk_create(decisions)


def _decision(dispute: Dispute, citation: Citation | Decision | None) -> Decision:
    citation = citation or Citation(None)
    return Decision(kind=dispute.kind, start=dispute.start, end=dispute.end, rule=citation.rule, cause=citation.cause)


def _cites(citation: Citation | Decision) -> bool:
    return bool(citation.rule or citation.cause)


def _adjudicators_own(case: Case, answer: Content) -> list[Dispute]:
    """Return the disputes that the gold itself creates, by differing from what all annotators agreed on."""
    is_disputed_as_a_whole = len({row.without_spans for row in case.rows}) > 1
    if not case.answers or is_disputed_as_a_whole:
        return []
    disputed = {span for dispute in case.disputes for option in dispute.options for span in option}
    afterwards = replace(case, gold_content=answer).disputes
    return [dispute for dispute in afterwards if all(disputed.isdisjoint(option) for option in dispute.options)]


def _lasting_page_citation(earlier: EarlierDecisions, decisions: list[Decision]) -> Decision | None:
    """Keep the page's earlier citation, unless it was passed on to disputes that no longer cite it."""
    if not earlier.of_page:
        return None
    rule = earlier.of_page.rule
    was_passed_on = any(decision.rule == rule for decision in earlier.by_dispute.values())
    is_still_cited = any(decision.rule == rule for decision in decisions)
    return earlier.of_page if is_still_cited or not was_passed_on else None
