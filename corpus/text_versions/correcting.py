"""Correcting lines of a page's text, and taking a version back. Each adds a version."""

import re
from collections.abc import Mapping
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from api_base.refusals import Conflict, Refusal
from corpus.models import Book, Page, TextVersion, VersionSource
from corpus.text_versions.edits import Edit, find_edits, line_edits
from corpus.text_versions.reading import TextVersionInfo, carry_lines, history, text_at
from corpus.text_versions.refinding import with_corrections
from corpus.text_versions.storing import (
    Wording,
    add_version,
    announce_change,
    lock_page,
    present_wording,
    with_lines,
    wording_of,
)
from formats.page import printable_words
from operations.models import Operation
from operations.steps import Undone

_WORD = re.compile(r"\S+")
_LINE_BREAK = re.compile(r"[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


@transaction.atomic
def correct_lines(page: Page, base_version: int, lines: Mapping[int, str], by: User) -> Page:
    """Replace lines, which are numbered from 0 as in `base_version`. Returns the fresh page.

    A line that already reads so is left alone, which makes a retry safe. One that has changed otherwise is a conflict.
    """
    page = lock_page(page.pk)
    if _add_correction(page, base_version, lines, by, operation=None):
        announce_change(page.book_id, [page.pk])
    return page


def correct_pages(book: Book, lines_by_page: Mapping[Page, Mapping[int, str]], by: User, operation: Operation) -> None:
    """Correct several locked pages in one step, so that what follows a book's text is redone only once."""
    added = (_add_correction(page, page.text_version, lines, by, operation) for page, lines in lines_by_page.items())
    versions = [version for version in added if version]
    if versions:
        operation.add_step("text_corrected", book_id=book.pk, version_ids=[version.pk for version in versions])
        announce_change(book.pk, [version.page_id for version in versions])


def _add_correction(
    page: Page, base_version: int, lines: Mapping[int, str], by: User, operation: Operation | None
) -> TextVersion | None:
    changes = _changes_to_make(page, base_version, lines)
    if not changes:
        return None
    present = present_wording(page)
    correctors = dict(present.corrected_lines)
    for line in changes:
        correctors[line] = list(dict.fromkeys([*correctors.get(line, []), by.pk]))
    new = with_lines(present, changes, correctors)
    edits = line_edits(present.text, new.text)
    return add_version(page, new, edits, source=VersionSource.CORRECTION, author=by, operation=operation)


def _changes_to_make(page: Page, base_version: int, lines: Mapping[int, str]) -> dict[int, str]:
    base = text_at(page.pk, base_version).split("\n")
    present = page.text.split("\n")
    present_numbers = carry_lines(page.pk, base_version)
    changes = {}
    for line, typed in lines.items():
        if not 0 <= line < len(base):
            raise Refusal(f"This page has no line {line + 1}.")
        text = base[line] if typed == base[line] else clean_line(page, base[line], typed)
        number = present_numbers.get(line)
        if text == base[line] or (number is not None and text == present[number]):
            continue
        if number is None or present[number] != base[line]:
            raise Conflict(f"Line {line + 1} has been changed since you opened this page. Look at it again.")
        changes[number] = text
    return changes


def clean_line(page: Page, old: str, typed: str) -> str:
    """OCR has one space between words. Plain text keeps its spacing, and the carriage return of its line end."""
    typed = typed.removesuffix("\r")
    if set(_LINE_BREAK.findall(typed)) - set(old):
        raise Refusal("A correction cannot add a line break.")
    if page.text_offset is None:
        return " ".join(printable_words(typed))
    printable = _WORD.sub(lambda word: "".join(printable_words(word[0])), typed)
    return printable + "\r" if old.endswith("\r") else printable


@transaction.atomic
def undo_version(page: Page, number: int, by: User) -> Page:
    """Take one version back, and keep what later ones changed elsewhere. Returns the fresh page. Safe to retry."""
    page = lock_page(page.pk)
    if _take_back(page, number, by, operation=None):
        announce_change(page.book_id, [page.pk])
    return page


def undo_versions(book_id: int, version_ids: list[int], noun: str) -> Undone:
    """Undo a step of an operation. A page whose later changes are in the way keeps its text. `noun` counts pages."""
    undone = Undone()
    changed = []
    for version in TextVersion.objects.filter(pk__in=version_ids).select_related("operation").order_by("pk"):
        try:
            if _take_back(lock_page(version.page_id), version.number, None, version.operation):
                changed.append(version.page_id)
        except Conflict:
            undone.kept[noun] += 1
    undone.taken_back[noun] = len(changed)
    announce_change(book_id, changed)
    return undone


def _take_back(page: Page, number: int, by: User | None, operation: Operation | None) -> bool:
    """The page must be locked. Returns False if the version was undone already."""
    versions = history(page)
    listed = next((version for version in versions if version.number == number), None)
    if not listed:
        raise Refusal(f"This page's text has no change number {number} to undo.")
    if listed.undone:
        return False
    earlier, version = page.versions.filter(number__in=(number - 1, number)).order_by("number")
    if not version.keeps_lines:
        _check_ocr_can_be_undone(listed, versions)
    before = wording_of(page, earlier)
    if page.text == version.text and not _has_newer_ocr(number, versions):
        new = before
        edits = [Edit(*edit).inverse for edit in version.edits]
    elif version.keeps_lines:
        new = _with_lines_restored(page, before, version)
        edits = line_edits(page.text, new.text)
    else:
        new = _with_later_corrections(page, before, version)
        edits = find_edits(page.text, new.text)
    fields = {"author": by, "operation": operation, "undoes": number, "keeps_lines": version.keeps_lines}
    add_version(page, new, edits, source=VersionSource.UNDO, **fields)
    return True


def _check_ocr_can_be_undone(version: TextVersionInfo, versions: list[TextVersionInfo]) -> None:
    if version.source != VersionSource.NEW_OCR:
        raise Refusal("To bring that OCR back, import it again as a new version.")
    if _has_newer_ocr(version.number, versions):
        raise Conflict("The page has had newer OCR since. Undo that first.")


def _has_newer_ocr(number: int, versions: list[TextVersionInfo]) -> bool:
    later = (each for each in versions if each.number > number)
    return any(each.source == VersionSource.NEW_OCR and not each.undone for each in later)


def _with_lines_restored(page: Page, before: Wording, version: TextVersion) -> Wording:
    present = present_wording(page)
    present_lines = present.lines
    present_numbers = carry_lines(page.pk, version.number)
    restored = {}
    correctors = dict(present.corrected_lines)
    for line, (old, new) in enumerate(zip(before.lines, version.text.split("\n"), strict=True)):
        if old == new:
            continue
        number = present_numbers.get(line)
        if number is None or present_lines[number] not in (old, new):
            raise Conflict(f"Line {line + 1} has been changed again since. Undo the later change first.")
        restored[number] = old
        correctors[number] = before.corrected_lines.get(line, [])
    return with_lines(present, restored, {line: users for line, users in correctors.items() if users})


def _with_later_corrections(page: Page, before: Wording, version: TextVersion) -> Wording:
    """The text from before new OCR, with the corrections that people have made to that OCR."""
    present = present_wording(page)
    pairs = zip(present.lines, version.text.split("\n"), strict=True)
    changed = [line for line, (now, then) in enumerate(pairs) if now != then]
    merged = with_corrections(page, before, present, changed)
    if merged.lost:
        raise Conflict(f"Line {merged.lost[0] + 1} has been corrected since, and the earlier text has no such line.")
    correctors = {line: users for line, users in merged.wording.corrected_lines.items() if users}
    return replace(merged.wording, corrected_lines=correctors)
