"""Finding a page whose text a file has kept only as tokens, as CoNLL does: with other spacing, and words rejoined."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from more_itertools import map_reduce

from annotations.models import Project
from api_base.paging import in_id_order
from corpus.models import Page
from formats.annotated.documents import Document

_SPACING = r"\s\-\u00ac\u00ad\u2010\u2e17"  # with the hyphens that break a word at a line's end
_SPACES = re.compile(f"[{_SPACING}]+")
_LETTER = re.compile(f"[^{_SPACING}]")
_PAGES_AT_ONCE = 500


def pages_spaced_otherwise(project: Project, texts: Iterable[str]) -> dict[str, Page]:
    """For each text, the first page that differs from it in nothing but white space and hyphens."""
    wanted = dict(map_reduce(texts, lambda text: _SPACES.sub("", text)))
    wanted.pop("", None)
    found: dict[str, Page] = {}
    if not wanted:
        return found
    pages = Page.objects.filter(book__collection__projects=project).only("text", "text_version")
    for some in in_id_order(pages, _PAGES_AT_ONCE, lambda page: page.pk):
        for page in some:
            found |= dict.fromkeys(wanted.pop(_SPACES.sub("", page.text), ()), page)
    return found


def respaced(document: Document, text: str) -> Document:
    """The document on that spacing of its text. A span that holds only hyphens is dropped."""
    old = [letter.start() for letter in _LETTER.finditer(document.text)]
    new = [letter.start() for letter in _LETTER.finditer(text)]
    spans = []
    for span in document.spans:
        first = bisect_left(old, span.start)
        after = bisect_left(old, span.end)
        if first < after:
            spans.append(replace(span, start=new[first], end=new[after - 1] + 1, relations=()))
    return replace(document, text=text, spans=spans, tokens=None)
