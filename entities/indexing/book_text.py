"""A book's pages as one text, with its sentences, chapters and poems."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from corpus.models import Book, Page
from corpus.text_versions.pinning import PinnedVersions
from formats.annotated.parts import Part
from measures.windows import chapter_starts, sentence_starts
from poems.models import PoemPart


class Printing(NamedTuple):
    poem: int
    work: int


class BookText:
    def __init__(self, book: Book, versions: PinnedVersions) -> None:
        pages = list(book.pages.only("book", "text", "text_version").order_by("index"))
        versions.rewind(pages)
        self.pages: dict[int, Page] = {page.pk: page for page in pages}
        self.text = "\n".join(page.text for page in pages)
        starts = accumulate((len(page.text) + 1 for page in pages), initial=0)
        self.page_starts = dict(zip(self.pages, starts, strict=False))
        self.sentence_starts = sentence_starts(self.text)
        self.chapter_starts = chapter_starts(self.text)
        self._printings: dict[int, dict[int, Printing]] = defaultdict(dict)
        parts = PoemPart.objects.filter(poem__book=book)
        for page, lines, title, poem, work in parts.values_list("page", "lines", "title_lines", "poem", "poem__work"):
            self._printings[page] |= dict.fromkeys([*lines, *title], Printing(poem, work or -poem))

    def printing_at(self, page_id: int, offset: int) -> Printing | None:
        """The poem whose verse or title is there. Its author's signature is no part of it."""
        by_line = self._printings.get(page_id)
        return by_line.get(self.pages[page_id].text.count("\n", 0, offset)) if by_line else None

    def printings_on(self, page_id: int, part: Part | None) -> set[Printing]:
        """With a part, only those that have a line in it."""
        by_line = self._printings.get(page_id, {})
        if part is None:
            return set(by_line.values())
        text = self.pages[page_id].text
        ranges = [range(text.count("\n", 0, start), text.count("\n", 0, end) + 1) for start, end in part]
        return {printing for line, printing in by_line.items() if any(line in lines for lines in ranges)}
