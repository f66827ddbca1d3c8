"""Previewing and applying a project's settled transcriptions."""

from dataclasses import dataclass
from itertools import islice

from django.urls import path
from more_itertools import ilen
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.feedback import note_answers_seen
from annotations.core.access import MANAGERS, project_of_kinds
from api_base.views import checked, endpoint, id_field, reply, signed_in
from corpus.text_versions.reading import LineChange, correctors
from task_kinds.transcription import NAME
from task_kinds.transcription.applying import Applied, PageChanges, apply_transcriptions, pending_changes

_MOST_PAGES = 200  # in one preview, and so in one operation


class PendingQuery(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=2**30, default=0)


class PageToChange(serializers.Serializer):
    page = id_field()
    digest = serializers.CharField(max_length=64, help_text="As the preview gave it.")


class PagesToChange(serializers.Serializer):
    pages = serializers.ListField(child=PageToChange(), min_length=1, max_length=_MOST_PAGES)


@dataclass
class PendingPage:
    page: int
    digest: str
    book: int
    title: str
    index: int
    leaf: int
    printed_number: str
    changes: list[LineChange]
    replaces_corrections_by: list[str]


@dataclass
class PendingPages:
    total: int
    pages: list[PendingPage]  # at most 200, from `offset` on


def _pending_page(pending: PageChanges, corrected: dict[int, list[str]]) -> PendingPage:
    page = pending.page
    return PendingPage(
        page=page.pk,
        digest=pending.digest,
        book=page.book_id,
        title=str(page.book),
        index=page.index,
        leaf=page.leaf,
        printed_number=page.printed_number,
        changes=pending.changes,
        replaces_corrections_by=sorted({name for each in pending.changes for name in corrected.get(each.line, [])}),
    )


class ApplyView(APIView):
    @endpoint(PendingPages, query=PendingQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the pages whose text differs from their settled transcription, with the lines that would change.

        This counts as feedback: whatever you answer to those pages afterwards is left out of agreement.
        """
        project = project_of_kinds([NAME], request, project_id, MANAGERS)
        pending = pending_changes(project)
        passed = ilen(islice(pending, checked(PendingQuery, request.query_params)["offset"]))
        shown = list(islice(pending, _MOST_PAGES))
        note_answers_seen(signed_in(request), project.draws.filter(pk__in=[each.draw_id for each in shown]))
        corrected = correctors([each.page.pk for each in shown])
        pages = [_pending_page(each, corrected.get(each.page.pk, {})) for each in shown]
        return reply(PendingPages(passed + len(shown) + ilen(pending), pages))

    @endpoint(Applied, body=PagesToChange)
    def post(self, request: Request, project_id: int) -> Response:
        """Make the settled transcriptions of these pages their text. This is one operation, and can be undone."""
        project = project_of_kinds([NAME], request, project_id, MANAGERS)
        digests = {each["page"]: each["digest"] for each in checked(PagesToChange, request.data)["pages"]}
        return reply(apply_transcriptions(project, digests, signed_in(request)))


routes = [path("transcriptions/apply/", ApplyView.as_view())]
