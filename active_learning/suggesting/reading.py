"""Running a suggester on the pages that wait for it, for one slice of time."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from http import HTTPStatus

from django.db import transaction
from django.db.models import F
from django.db.models.expressions import Combinable
from django.utils import timezone

from active_learning.models import MOST_TRIES, Suggester, WaitingPage
from active_learning.suggesting.labels import note_labels
from active_learning.suggesting.servers import without_secrets
from active_learning.suggesting.sources import source_of
from active_learning.suggesting.sources.base import NotAgreed, Reader
from active_learning.suggesting.storing import prediction_row, store_predictions
from active_learning.suggesting.waiting import can_read, next_pages, requested_pages
from annotations.core.parts import parts_of
from annotations.core.task_kind import kind_of
from annotations.models import HELD
from api_base.refusals import Refusal
from corpus.models import Page
from formats.annotated.documents import Document
from formats.annotated.parts import part_metadata
from formats.errors import FormatError
from jobs.pacing import let_others_write
from jobs.progress import ProgressCallback, Stopped
from suggesters.base import PredictedPage, SuggesterFailed
from suggesters.chat.answers import UnusableAnswer
from suggesters.servers import ServerBusy, ServerRefused

logger = logging.getLogger(__name__)

SLICE_SECONDS = 30
_FIRST_PAUSE_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 600
_LONGEST_PAUSE_ASKED_SECONDS = 24 * 3600
_LONGEST_ERROR = 500


def read_for_a_while(suggester: Suggester, on_progress: ProgressCallback) -> int:
    """Returns how many pages it read. A failure is recorded on the suggester, and then raised as a refusal."""
    source = source_of(suggester)
    version = source.version(suggester)
    report = partial(_report, suggester, on_progress)
    read = 0
    page_ids = next_pages(suggester)
    if not page_ids and suggester.labels is not None:
        return 0
    try:
        reader = source.reader(suggester, report)
        note_labels(suggester, [])  # so that it counts as set up, even if its labels come only with its answers
        if not page_ids:
            suggester.store(last_error="", failures=0, retry_at=None)
        ends = time.monotonic() + SLICE_SECONDS
        while page_ids := next_pages(suggester):
            report("Reading pages")
            _read(suggester, version, reader, page_ids)
            read += len(page_ids)
            if time.monotonic() > ends or not _is_unchanged(suggester, version):
                break
    except (NotAgreed, Suggester.DoesNotExist):  # in the second case, its project has been deleted
        return read
    except Stopped:
        raise
    except Exception as error:  # other people's models and servers fail in ways of their own
        raise Refusal(_note_failure(suggester, page_ids, error)) from None
    return read


def _report(suggester: Suggester, on_progress: ProgressCallback, doing: str) -> None:
    left = requested_pages(suggester).count()
    on_progress(1 - left / max(left, suggester.pages_requested) if left else 0, without_secrets(doing))


def _is_unchanged(suggester: Suggester, version: str) -> bool:
    revision = suggester.revision
    suggester.refresh_from_db(from_queryset=Suggester.with_removed.all())
    if suggester.removed or suggester.revision != revision:
        return False
    return can_read(suggester) and source_of(suggester).version(suggester) == version


def documents_of(suggester: Suggester, pages: Sequence[Page]) -> list[Document]:
    parts = parts_of(suggester.project, pages)
    return [
        Document(
            page.text,
            name=f"{page.book.identifier}, leaf {page.leaf}",
            tokens=page.own_tokens,
            meta=part_metadata(parts.get(page.pk)),
        )
        for page in pages
    ]


def _read(suggester: Suggester, version: str, reader: Reader, page_ids: list[int]) -> None:
    pages = list(Page.objects.filter(pk__in=page_ids).select_related("book").defer("layout").order_by("pk"))
    answers = [_as_asked(suggester, answer) for answer in reader(pages, documents_of(suggester, pages))]
    rows = [
        prediction_row(suggester, version, page.pk, page.text_version, len(page.text), answer)
        for page, answer in zip(pages, answers, strict=True)
    ]
    began = time.monotonic()
    with transaction.atomic():
        fresh = Suggester.objects.select_for_update().filter(pk=suggester.pk, revision=suggester.revision).first()
        if not fresh:  # it was changed or removed meanwhile
            return
        store_predictions(fresh, rows)
        fresh.waiting_pages.filter(page__in=page_ids).delete()
        if fresh.failures:
            fresh.store(failures=0, retry_at=None)
        if fresh.last_error:
            _forget_past_failures(fresh)
    let_others_write(began)


def _forget_past_failures(suggester: Suggester) -> None:
    """The last error stays on show while any page that is still wanted has failed."""
    held = suggester.project.tasks.filter(state__in=HELD).values("draw__page")
    suggester.waiting_pages.filter(requested=False).exclude(page__in=held).delete()
    if not suggester.waiting_pages.filter(tries__gt=0).exists():
        suggester.store(last_error="")


def _as_asked(suggester: Suggester, answer: PredictedPage) -> PredictedPage:
    """A word list gives both spans and a label for the page."""
    if kind_of(suggester.project).answers.takes_spans:
        return replace(answer, label="", score=None)
    return replace(answer, spans=())


def _pause_after(error: Exception, earlier_failures: int) -> timedelta:
    """Each failure in a row doubles it. A busy server may ask for longer."""
    doubled = min(_FIRST_PAUSE_SECONDS * 2**earlier_failures, _LONGEST_PAUSE_SECONDS)
    asked = error.seconds if isinstance(error, ServerBusy) else None
    return timedelta(seconds=max(doubled, min(asked or 0, _LONGEST_PAUSE_ASKED_SECONDS)))


def _note_failure(suggester: Suggester, page_ids: list[int], error: Exception) -> str:
    """Returns the message."""
    is_expected = isinstance(error, SuggesterFailed | FormatError | Refusal)
    message = without_secrets(str(error) if is_expected else f"{type(error).__name__}: {error}")
    message = "".join(letter if letter.isprintable() else " " for letter in message[:_LONGEST_ERROR])
    if not is_expected:
        logger.warning("Suggester %s failed: %s", suggester.pk, message)  # a traceback might quote a key
    with transaction.atomic():
        fresh = Suggester.objects.select_for_update().filter(pk=suggester.pk, revision=suggester.revision).first()
        if fresh:
            pause = _pause_after(error, fresh.failures)
            fresh.store(last_error=message, failures=fresh.failures + 1, retry_at=timezone.now() + pause)
            present = Page.objects.filter(pk__in=page_ids).values_list("pk", flat=True)
            rows = [WaitingPage(suggester=fresh, page_id=page) for page in present]
            WaitingPage.objects.bulk_create(rows, ignore_conflicts=True)
            fresh.waiting_pages.filter(page__in=page_ids).update(tries=_tries_after(error))
    return message


def _tries_after(error: Exception) -> Combinable | int:
    if isinstance(error, UnusableAnswer):  # the reply is cached, and would only be read again
        return MOST_TRIES
    if isinstance(error, ServerRefused) and error.status == HTTPStatus.TOO_MANY_REQUESTS:  # no fault of the page
        return F("tries")
    return F("tries") + 1
