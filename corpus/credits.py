"""Who must be credited for the books of a release, and on what terms they may be used."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from corpus.models import Book
from formats.markdown import markdown_table

Figures = dict[str, Any]


def describe_credits(books: QuerySet[Book]) -> Figures:
    """For a release's `manifest.json`. It is empty if no book has a credit or rights."""
    by_terms = defaultdict(list)
    stated = books.exclude(credit="", rights="").order_by("identifier", "pk")
    for identifier, credit, rights in stated.values_list("identifier", "credit", "rights"):
        by_terms[credit, rights].append(identifier)
    rows = [{"credit": credit, "rights": rights, "books": names} for (credit, rights), names in by_terms.items()]
    return {"credits": rows} if rows else {}


def credits_section(manifest: Figures) -> list[str]:
    """For its data card."""
    if "credits" not in manifest:
        return []
    rows = [(", ".join(row["books"]), row["credit"], row["rights"] or "not stated") for row in manifest["credits"]]
    return [
        "## Credit and rights",
        "These books came with a credit or a statement of rights. It applies to their text and scans, whatever the "
        "licence of this release.",
        markdown_table(["Books", "Credit", "Rights"], rows),
    ]
