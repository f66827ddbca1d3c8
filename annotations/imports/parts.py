"""Importing where a file or the project is on only part of a page. What nobody checked must not become an answer."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from annotations.core.parts import parts_at, parts_of
from annotations.imports.page_matching import NewPage, PageMatcher, PageRange
from annotations.models import Project
from api_base.paging import in_id_order
from corpus.models import Page
from formats.annotated.documents import Document, Span
from formats.annotated.parts import (
    cut_to_parts,
    is_inside,
    part_of,
    put_back,
    spans_inside,
    text_of_part,
)
from formats.annotated.relations import relation_count
from formats.digests import text_digest
from formats.notes import Notes

_PAGES_AT_ONCE = 500


class PartFitter:
    def __init__(self, project: Project, matcher: PageMatcher) -> None:
        self._project = project
        self._matcher = matcher

    def fit(self, documents: list[Document], notes: Notes) -> list[Document]:
        """A document on part of a text stays whole only if that covers all that the project asks about there.

        Otherwise it is cut down to its part. A text that is exactly the part of a page goes back on that page.
        """
        fitted = []
        for document in documents:
            if self._covers_its_page(document):
                fitted.append(document)
            else:
                fitted += map(self._on_its_page, cut_to_parts([document], notes))
        return fitted

    def _covers_its_page(self, document: Document) -> bool:
        covered = part_of(document)
        named = covered and self._matcher.named_page(document)
        if not named or isinstance(named.page, NewPage):
            return False
        asked = parts_at(self._project, {named.page: named.text_version}).get(named.page)
        return asked is not None and all(is_inside(covered, *stretch) for stretch in asked)

    def _on_its_page(self, document: Document) -> Document:
        page_ids = self._project.part and self._pages_by_part.get(text_digest(document.text))
        if not page_ids:
            return document
        pages = list(Page.objects.filter(pk__in=page_ids).select_related("book__collection").order_by("pk"))
        named = (document.meta.get("book"), document.meta.get("leaf"))
        page = next((each for each in pages if (each.book.identifier, each.leaf) == named), pages[0])
        part = parts_of(self._project, [page]).get(page.pk)
        if not part or text_of_part(page.text, part) != document.text:  # it was corrected a moment ago
            return document
        place = {"collection": page.book.collection.name, "book": page.book.identifier, "leaf": page.leaf}
        return put_back(replace(document, meta=document.meta | place), page.text, part)

    @cached_property
    def _pages_by_part(self) -> dict[str, list[int]]:
        """By the digest of the part's text. Two printings of a poem may have the same."""
        pages = Page.objects.filter(pk__in=self._project.pool.values("page")).only("text", "text_version")
        page_ids = defaultdict(list)
        for some in in_id_order(pages, _PAGES_AT_ONCE, lambda page: page.pk):
            parts = parts_of(self._project, some)
            for page in some:
                if page.pk in parts:
                    page_ids[text_digest(text_of_part(page.text, parts[page.pk]))].append(page.pk)
        return page_ids


def spans_asked_for(project: Project, on: PageRange, spans: list[Span], left_out: Counter[str]) -> list[Span] | None:
    """Those that lie in the project's part of the page. None if the project is not on that page at all."""
    if not project.part or isinstance(on.page, NewPage):
        return spans
    if not Page.objects.filter(project.pages_in_part(), pk=on.page).exists():
        left_out["Answers left out, since the project's part is not on their pages"] += 1
        return None
    inside = spans_inside(parts_at(project, {on.page: on.text_version}).get(on.page), spans)
    if outside := len(spans) - len(inside):
        left_out["Spans left out, since they are outside the project's part of their pages"] += outside
    if lost := relation_count(spans) - relation_count(inside):
        left_out["Relations left out with those spans"] += lost
    return inside
