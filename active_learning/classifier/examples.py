"""A page project's labelled pages, as a model learns from them."""

from dataclasses import dataclass

from active_learning.splitting import split_labelled_books
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.models import SERVED, Project
from measures.splits import TRAIN
from poems.verse_regions import verse_regions


@dataclass(frozen=True)
class TrainingExample:
    page_id: int
    book_id: int
    book_name: str  # the book's identifier, which its copies in other collections share
    positive: bool
    verse_lines: list[int] | None = None


def training_examples(project: Project, with_regions: bool) -> list[TrainingExample]:
    """The pages with a settled answer. Verse regions come from the span projects that take this one's pages."""
    book_names = dict(project.draws.values_list("book", "book__identifier").distinct())
    followers = project.followers.all() if with_regions else ()
    regions = {page: lines for follower in followers for page, lines in _training_regions(follower).items()}
    return [
        TrainingExample(
            page_id=each.page_id,
            book_id=each.book_id,
            book_name=book_names[each.book_id],
            positive=each.positive,
            verse_lines=regions.get(each.page_id) if each.positive else None,
        )
        for each in page_outcomes(project)
        if each.positive is not None
    ]


def _training_regions(follower: Project) -> dict[int, list[int]]:
    """The follower has splits of its own, and no model may learn from its dev and test books either."""
    regions = verse_regions(follower)
    if not regions:
        return {}
    splits = split_labelled_books(follower)
    books = dict(follower.draws.filter(SERVED).values_list("page", "book__identifier"))
    return {page: lines for page, lines in regions.items() if splits.get(books.get(page, "")) == TRAIN}
