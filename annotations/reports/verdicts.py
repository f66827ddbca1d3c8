"""Whether each labelled page is positive, by its gold answer or else the majority of its annotators."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotations.models import VOTES, Project


@dataclass(frozen=True)
class Verdict:
    page_id: int
    book_id: int
    strategy: str
    positive: bool | None  # None for a tie


def page_verdicts(project: Project, only_page: int | None = None) -> list[Verdict]:
    """One for each labelled page, in the order drawn."""
    votes = project.tasks.filter(VOTES).order_by("draw")
    if only_page:
        votes = votes.filter(draw__page=only_page)
    tallies = votes.values_list("draw__page", "draw__book", "draw__strategy", "draw__gold__label__positive").annotate(
        yes=Count("pk", filter=Q(latest__label__positive=True)), total=Count("pk")
    )
    return [
        Verdict(page_id, book_id, strategy, gold if gold is not None or 2 * yes == total else 2 * yes > total)
        for page_id, book_id, strategy, gold, yes, total in tallies
    ]
