"""Asking a chat server from a job, within what an admin has agreed to, and keeping every reply."""

import json
import threading
from collections.abc import Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from more_itertools import chunked

from active_learning.models import ChatAllowance, ChatReply, Suggester
from active_learning.suggesting.sources.base import NotAgreed, Report
from corpus.models import Page
from formats.annotated.documents import Document
from jobs.progress import Stopped
from jobs.waiting import wait_for
from suggesters.base import PredictedPage
from suggesters.chat.client import ChatClient, Completion
from suggesters.chat.questions import Question, Questioner
from suggesters.chat.suggester import ChatSuggester

_KEYS_AT_ONCE = 500
_LONGEST_WAIT_IN_A_JOB = 20  # seconds; for a longer one the job ends, and another is queued


class StoredReplies:
    """A project's suggesters share them, so removing one and adding it again costs nothing."""

    def __init__(self, suggester: Suggester, spends_allowance: bool = False) -> None:
        self._suggester = suggester
        self._spends_allowance = spends_allowance

    def find(self, keys: Collection[str]) -> dict[str, Completion]:
        rows = ChatReply.objects.filter(project=self._suggester.project_id).order_by("pk")  # the latest stands
        return {
            row.key: Completion(json.loads(row.content), row.finish_reason, row.token_limit)
            for some in chunked(keys, _KEYS_AT_ONCE)
            for row in rows.filter(key__in=some)
        }

    @transaction.atomic
    def keep(self, question: Question, completion: Completion) -> None:
        self._suggester.chat_replies.create(
            project_id=self._suggester.project_id,
            key=question.key,
            model=self._suggester.settings["model"],
            content=json.dumps(completion.content),
            finish_reason=completion.finish_reason,
            token_limit=completion.token_limit,
            prompt_tokens=completion.prompt_tokens,
            answer_tokens=completion.answer_tokens,
            estimated_prompt_tokens=question.prompt_tokens,
            estimated_answer_tokens=question.answer_tokens,
        )
        if self._spends_allowance:
            ChatAllowance.objects.filter(suggester=self._suggester, requests__gt=0).update(requests=F("requests") - 1)


class ChatReader:
    """Requests go from another thread, so that the job can be cancelled while a server is slow or busy."""

    def __init__(self, suggester: Suggester, questioner: Questioner, report: Report) -> None:
        self._suggester = suggester
        self._questioner = questioner
        self._report = report
        self._client = ChatClient(questioner.server, questioner.model, self._on_wait, _LONGEST_WAIT_IN_A_JOB)
        self._doing = ""
        self._stopped = False
        self._job_thread = threading.current_thread()

    def __call__(self, pages: Sequence[Page], documents: Sequence[Document]) -> list[PredictedPage]:
        return [self._read(page, document) for page, document in zip(pages, documents, strict=True)]

    def _read(self, page: Page, document: Document) -> PredictedPage:
        """A page was agreed to either by name, or as one of those that people would be given."""
        is_requested = self._suggester.waiting_pages.filter(page=page, requested=True).exists()
        replies = StoredReplies(self._suggester, spends_allowance=not is_requested)
        if not is_requested:
            self._check_allowance(self._questioner.estimate([document], replies).requests)
        return ChatSuggester(self._questioner, replies, partial(self._ask, replies)).predict([document])[0]

    def _check_allowance(self, needed: int) -> None:
        allowance = ChatAllowance.objects.filter(suggester=self._suggester)
        if not allowance.filter(requests__gte=needed).exists():
            allowance.filter(requests__lt=needed).delete()
            raise NotAgreed

    def _ask(self, replies: StoredReplies, question: Question) -> Completion:
        self._doing = f"Waiting for {self._questioner.server.name}"
        self._report(self._doing)
        arrival: Future[Completion] = Future()
        try:
            wait_for(
                lambda: arrival.set_result(self._client.complete(question.request)), lambda: self._report(self._doing)
            )
        except BaseException:
            self._stopped = True
            arrival.add_done_callback(partial(self._keep_late_reply, replies, question))
            raise
        return arrival.result()

    def _on_wait(self, doing: str) -> None:
        if self._stopped:
            raise Stopped
        self._doing = doing

    def _keep_late_reply(self, replies: StoredReplies, question: Question, arrival: Future[Completion]) -> None:
        """The request that was under way when the job stopped is paid for all the same."""
        with suppress(DatabaseError):  # its project may have been deleted
            replies.keep(question, arrival.result())
        if threading.current_thread() is not self._job_thread:
            connection.close()
