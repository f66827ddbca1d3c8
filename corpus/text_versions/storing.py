"""Adding a version to a page."""

from dataclasses import dataclass, replace
from functools import partial

from django.db import transaction
from django.http import Http404

from corpus.models import Page, TextVersion, VersionSource
from corpus.signals import text_changed
from corpus.text_versions.edits import Edit, line_edits
from corpus.text_versions.following import corrected_layout, corrected_tokens
from formats.page import PageText
from formats.tokens import Token

PAGES_PER_TRANSACTION = 40  # so that people can go on labelling

CorrectedLines = dict[int, list[int]]  # by line, the ids of those who corrected it


@dataclass(frozen=True)
class Wording:
    """A page's text, with what is tied to its offsets."""

    text: str
    layout: bytes
    tokens: list[Token] | None
    corrected_lines: CorrectedLines
    size: tuple[int, int]  # the page's width and height, in the units of the layout
    text_offset: int | None  # as a page's: set for plain text

    def fitted_to(self, page: Page) -> "Wording":
        """In the pixels of the page's scan, if it has one. It may have gained that since this wording was made."""
        if not (page.scan or page.remote_image):
            return self
        size = (page.width, page.height)
        return replace(self, layout=_scaled_layout(self.text, self.layout, self.size, size), size=size)

    def put_on(self, page: Page) -> None:
        """The page is not saved."""
        page.text = self.text
        page.layout = self.layout
        page.tokens = self.tokens
        page.width, page.height = self.size
        page.text_offset = self.text_offset

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


def lock_page(page_id: int) -> Page:
    """The fresh row, which nobody else changes until the transaction ends."""
    page = Page.objects.select_for_update(no_key=True, of=["self"]).select_related("book").filter(pk=page_id).first()
    if not page:
        raise Http404
    return page


def _scaled_layout(text: str, layout: bytes, size: tuple[int, int], new_size: tuple[int, int]) -> bytes:
    if not layout or size == new_size:
        return layout
    return PageText.unpack(text, *size, layout).scaled_to(*new_size).pack_layout()


def layout_in_size(page: Page, width: int, height: int) -> bytes:
    return _scaled_layout(page.text, bytes(page.layout), (page.width, page.height), (width, height))


def corrected_lines_of(version: TextVersion) -> CorrectedLines:
    return {int(line): users for line, users in version.corrected_lines.items()}


def wording_of(page: Page, version: TextVersion) -> Wording:
    size = (version.width, version.height)
    corrected = corrected_lines_of(version)
    wording = Wording(version.text, bytes(version.layout), version.tokens, corrected, size, version.text_offset)
    return wording.fitted_to(page)


def present_wording(page: Page) -> Wording:
    corrected = corrected_lines_of(page.versions.get(number=page.text_version)) if page.text_version else {}
    size = (page.width, page.height)
    return Wording(page.text, bytes(page.layout), page.own_tokens, corrected, size, page.text_offset)


def with_lines(old: Wording, lines: dict[int, str], corrected_lines: CorrectedLines) -> Wording:
    """Replace some lines. Word boxes and tokens follow."""
    text = "\n".join(lines.get(number, line) for number, line in enumerate(old.lines))
    edits = line_edits(old.text, text)
    layout = old.layout
    if layout and edits:
        layout = corrected_layout(PageText.unpack(old.text, *old.size, layout), text, edits).pack_layout()
    tokens = corrected_tokens(old.tokens, text, edits) if old.tokens else None
    return replace(old, text=text, layout=layout, tokens=tokens, corrected_lines=corrected_lines)


def add_version(page: Page, new: Wording, edits: list[Edit], **fields: object) -> TextVersion:
    """Make `new` the text of the page, which must be locked. `fields` go to the version's row."""
    if not page.text_version:
        _row(page, source=VersionSource.IMPORT, created_at=page.book.created_at).save()
    new.put_on(page)
    page.text_version += 1
    page.save(update_fields=["text", "layout", "tokens", "width", "height", "text_offset", "text_version"])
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
        text_offset=page.text_offset,
        **fields,
    )


def announce_change(book_id: int, page_ids: list[int]) -> None:
    if page_ids:
        # The text is saved by then, so a receiver that fails is logged, and holds up neither the reply nor the others.
        transaction.on_commit(partial(text_changed.send_robust, Page, book_id=book_id, page_ids=page_ids))
