"""Adding a version to a page."""

from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.http import Http404

from corpus.models import Page, TextVersion, VersionSource
from corpus.signals import text_changed
from corpus.text_versions.edits import Edit, line_edits
from corpus.text_versions.following import corrected_layout, corrected_tokens
from formats.page import PageText
from formats.tokens import Token

CorrectedLines = dict[int, list[int]]  # by line, the ids of those who corrected it


@dataclass(frozen=True)
class Wording:
    """A page's text, with what is tied to its offsets."""

    text: str
    layout: bytes
    tokens: list[Token] | None
    corrected_lines: CorrectedLines

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


def lock_page(page_id: int) -> Page:
    """The fresh row, which nobody else changes until the transaction ends."""
    page = Page.objects.select_for_update(no_key=True, of=["self"]).select_related("book").filter(pk=page_id).first()
    if not page:
        raise Http404
    return page


def scaled_layout(text: str, layout: bytes, size: tuple[int, int], new_size: tuple[int, int]) -> bytes:
    if not layout or size == new_size:
        return layout
    return PageText.unpack(text, *size, layout).scaled_to(*new_size).pack_layout()


def corrected_lines_of(version: TextVersion) -> CorrectedLines:
    return {int(line): users for line, users in version.corrected_lines.items()}


def wording_of(page: Page, version: TextVersion) -> Wording:
    """A version in the page's present size, which changes when the page gains a scan."""
    size = (version.width, version.height)
    layout = scaled_layout(version.text, bytes(version.layout), size, (page.width, page.height))
    return Wording(version.text, layout, version.tokens, corrected_lines_of(version))


def present_wording(page: Page) -> Wording:
    corrected = corrected_lines_of(page.versions.get(number=page.text_version)) if page.text_version else {}
    return Wording(page.text, bytes(page.layout), page.own_tokens, corrected)


def with_lines(page: Page, old: Wording, lines: dict[int, str], corrected_lines: CorrectedLines) -> Wording:
    """Replace some lines. Word boxes and tokens follow."""
    text = "\n".join(lines.get(number, line) for number, line in enumerate(old.lines))
    edits = line_edits(old.text, text)
    layout = old.layout
    if layout and edits:
        layout = corrected_layout(PageText.unpack(old.text, page.width, page.height, layout), text, edits).pack_layout()
    tokens = corrected_tokens(old.tokens, text, edits) if old.tokens else None
    return Wording(text, layout, tokens, corrected_lines)


def add_version(page: Page, new: Wording, edits: list[Edit], **fields: object) -> TextVersion:
    """Make `new` the text of the page, which must be locked. `fields` go to the version's row."""
    if not page.text_version:
        _row(page, source=VersionSource.IMPORT, created_at=page.book.created_at).save()
    page.text = new.text
    page.layout = new.layout
    page.tokens = new.tokens
    page.text_version += 1
    page.save(update_fields=["text", "layout", "tokens", "text_version"])
    version = _row(page, edits=edits, corrected_lines=new.corrected_lines, **fields)
    version.save()
    return version


def _row(page: Page, **fields: object) -> TextVersion:
    return TextVersion(
        page=page,
        number=page.text_version,
        text=page.text,
        layout=page.layout,
        tokens=page.tokens,
        width=page.width,
        height=page.height,
        **fields,
    )


def announce_change(book_id: int, page_ids: list[int]) -> None:
    if page_ids:
        transaction.on_commit(partial(text_changed.send, Page, book_id=book_id, page_ids=page_ids), robust=True)
