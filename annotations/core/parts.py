"""A project on part of its collections, such as their poems, asks only about that part of each page."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping

from more_itertools import chunked

from annotations.core.contents import NewContent, text_of
from annotations.models import Project
from api_base.refusals import Refusal
from corpus.models import Page
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.edits import line_starts
from corpus.text_versions.reading import PageVersions
from formats.annotated.parts import Part, is_inside, joined

_PAGES_AT_ONCE = 500
_LONGEST_QUOTE = 40


def parts_at(project: Project, versions: Mapping[int, int]) -> dict[int, Part]:
    """The part of each page, in the given version of its text. A page that is asked about whole is left out.

    For a project on whole pages it makes no query.
    """
    if not project.part:
        return {}
    parts = {}
    for some in chunked(versions, _PAGES_AT_ONCE):
        stored = project.page_parts.filter(page__in=some)
        found = stored.values_list("page", "text_version", "ranges")
        rows = [(page, version, ranges) for page, version, ranges in found if ranges is not None]
        corrected = PageVersions(page for page, version, _ in rows if version != versions[page])
        for page, version, ranges in rows:
            part: Part = [(start, end) for start, end in ranges]
            if version != versions[page]:
                part = _carried(part, corrected.carrier(page, version, versions[page]))
            parts[page] = part
    return parts


def _carried(part: Part, carrier: Carrier) -> Part:
    if not carrier.keeps_lines:
        return joined(carrier.text, (carrier.carry(start, end, whole_lines=True)[:2] for start, end in part))
    # By the numbers of its lines: a stretch that was emptied must go, where a span would move to the nearest word.
    old_starts = line_starts(carrier.old_text)
    new_starts = line_starts(carrier.text)
    lines = [(bisect_right(old_starts, start) - 1, bisect_right(old_starts, end)) for start, end in part]
    return joined(carrier.text, ((new_starts[first], new_starts[after] - 1) for first, after in lines))


def parts_of(project: Project, pages: Iterable[Page]) -> dict[int, Part]:
    """By page id, in the text that each of these objects has."""
    return parts_at(project, {page.pk: page.text_version for page in pages})


def refuse_spans_outside(project: Project, content: NewContent, page_id: int) -> None:
    if not content.spans:
        return
    part = parts_at(project, {page_id: content.text_version}).get(page_id)
    for span in content.spans:
        if not is_inside(part, span.start, span.end):
            words = " ".join(text_of(content, page_id)[span.start : span.end].split())[:_LONGEST_QUOTE]
            raise Refusal(
                f"The span “{words}” reaches outside the part of the page that this project is on. "
                "Shorten it, or delete it."
            )
