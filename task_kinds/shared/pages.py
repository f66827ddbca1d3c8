"""Items that are the pages of a project's books. A book lies in one split."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models import Q

from annotations.core.items import Items
from annotations.core.part_sources import PartSource
from annotations.core.task_kind import has_positive_pages
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Book
from corpus.models import Collection as BookCollection
from formats.datasets import Row
from formats.markdown import escaped, markdown_table
from poems.reprinted_pages import pages_by_reprint

_STRATEGIES = {
    "random": "any, with equal chance",
    "metadata": "from books with a term in their title, creator or subject",
    "text": "those that hold a term",
    "expansion": "those worded like the positives so far",
    "uncertain": "those that the model was least sure of",
    "certain": "those that the model scored highest",
    "filter": "those that matched a batch's filter",
    "list": "those listed for a batch",
    "held-out": "from books that no model learns from",
    "audit": "at random within bands of the model's score",
    "imported": "those that came with their answers",
}


class Pages(Items):
    unit = "book"
    unit_heading = "Books"
    unit_field = "book"
    unit_key_field = "book__identifier"
    reading_order = ("book", "page__index")
    columns = {}

    def __init__(self, only: Q | None = None, may_follow: bool = False, parts: Sequence[PartSource] = ()) -> None:
        """`only` keeps other pages out of the pool. With `may_follow`, the pool can be another project's positives."""
        self.pooled_pages = only or Q()
        self.part_sources = {source.name: source for source in parts}
        self._may_follow = may_follow

    def collections_for(self, chosen: list[BookCollection], source: Project | None) -> list[BookCollection]:
        if not source:
            return chosen
        if not self._may_follow:
            raise Refusal("This kind of project takes its pages from collections, not from another project.")
        if chosen or not has_positive_pages(source):
            raise Refusal("In place of collections, this project can take a page project's positives.")
        return list(source.collections.all())

    def set_up(self, project: Project) -> None:
        """Nothing: the pages of its collections enter the pool by themselves."""

    def unit_titles(self, unit_ids: Collection[int]) -> dict[int, str]:
        return {book.pk: str(book) for book in Book.objects.in_bulk(unit_ids).values()}

    def pages_by_reprint(self, project: Project) -> dict[int, set[int]]:
        return pages_by_reprint(project)

    def note_moment(self, project: Project) -> dict[str, Any]:
        return {}

    def manifest_fields(self, project: Project, moment: Mapping[str, Any], gold_units: Collection[str]) -> Row:
        unsearched = project.draws.exclude(book__finding__clustered=True).values_list("book__identifier", flat=True)
        part = {"part": project.part} if project.part else {}
        return {"books_not_searched_for_reprints": len(set(gold_units) & set(unsearched)), **part}

    def describe_splits(self, manifest: Row) -> list[str]:
        return ["None of the project's models has learned from a book in dev or test.", _describe_reprints(manifest)]

    def describe_sampling(self, manifest: Row) -> list[str]:
        rows = [(name, _STRATEGIES.get(name, ""), count) for name, count in sorted(manifest["strategies"].items())]
        whole = "that part" if "part" in manifest else "the collection"
        return [
            *_describe_part(manifest),
            "## How the pages were chosen",
            markdown_table(["Strategy", "Which pages", "Pages"], rows),
            f"Gold pages with `random_sample` true: {manifest['random_sample']:,}. Only the random sample represents "
            f"{whole} as a whole. `sampling.jsonl` also marks the sample's pages that are left out of the gold.",
        ]

    def title_of(self, gold_row: Row) -> str:
        return str(gold_row["book"])


def _describe_part(manifest: Row) -> list[str]:
    if "part" not in manifest:
        return []
    return [
        "## What was annotated",
        f"The project is on part of its collections. {escaped(manifest['part']['description'])}",
        "A row's `text` is its whole page. If the row has `part_ranges`, annotators were asked only about those starts "
        "and ends. **The rest of the page was not checked, so do not train or score on it.** Agreement counts only the "
        "part, and the formats other than JSON Lines and Parquet hold only its text.",
    ]


def _describe_reprints(manifest: Row) -> str:
    if pages := manifest["reprints_across_splits"]:
        text = f"**Gold pages with a poem that is reprinted in another split: {pages:,}.** `reprints.csv` lists them."
    else:
        text = "No poem was found on gold pages of two splits."
    if unsearched := manifest["books_not_searched_for_reprints"]:
        text += f" Books that had not been searched for reprints: {unsearched:,}."
    return text
