"""The imports, merges and bulk decisions of a project or a collection, and undoing them."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, collections_edited_by, project_for
from annotations.models import Project
from api_base.views import checked, endpoint, reply, signed_in, site_admin
from corpus.correcting.mending import MENDING
from corpus.models import Collection
from corpus.numbering.correcting import NUMBERING
from operations.models import Operation
from operations.replies import OperationInfo, listed_operations, operation_infos
from operations.undoing import undo


class ActivityQuery(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=2**31, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=200, default=60)


@dataclass
class Activity:
    total: int
    operations: list[OperationInfo]


def _of_project(project: Project, user: User) -> QuerySet[Operation]:
    """Return the project's operations, and those of its collections that the user may undo."""
    subjects = [collection.job_subject for collection in project.collections.all()]
    return listed_operations().filter(Q(subject=project.job_subject) | _of_books(subjects, user))


def _of_collection(request: Request, collection_id: int) -> QuerySet[Operation]:
    user = signed_in(request)
    if not collections_edited_by(user).filter(pk=collection_id).exists():
        site_admin(request)
    return listed_operations().filter(_of_books([get_object_or_404(Collection, pk=collection_id).job_subject], user))


def _of_books(subjects: list[str], user: User) -> Q:
    """Only a site admin may undo an import, but whoever may correct a book's text or page numbers may undo that."""
    return Q(subject__in=subjects) if user.is_superuser else Q(subject__in=subjects, kind__in=[MENDING, NUMBERING])


def _activity(request: Request, operations: QuerySet[Operation]) -> Response:
    query = checked(ActivityQuery, request.query_params)
    shown = operations[query["offset"] : query["offset"] + query["limit"]]
    return reply(Activity(operations.count(), operation_infos(list(shown))))


def _undo(request: Request, operations: QuerySet[Operation], operation_id: int) -> Response:
    undo(get_object_or_404(operations, pk=operation_id), signed_in(request))
    return reply(operation_infos([operations.get(pk=operation_id)])[0])


class ProjectActivityView(APIView):
    @endpoint(Activity, query=ActivityQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """List the project's imports, merges and bulk decisions, newest first."""
        return _activity(request, _of_project(project_for(request, project_id, MANAGERS), signed_in(request)))


class ProjectUndoView(APIView):
    @endpoint(OperationInfo)
    def post(self, request: Request, project_id: int, operation_id: int) -> Response:
        """Undo an import, a merge or a bulk decision.

        Whatever later work depends on is kept. A long undo is finished by a worker.
        """
        project = project_for(request, project_id, MANAGERS)
        return _undo(request, _of_project(project, signed_in(request)), operation_id)


class CollectionActivityView(APIView):
    @endpoint(Activity, query=ActivityQuery)
    def get(self, request: Request, collection_id: int) -> Response:
        """List the collection's imports and corrections, newest first. Only a site admin gets the imports."""
        return _activity(request, _of_collection(request, collection_id))


class CollectionUndoView(APIView):
    @endpoint(OperationInfo)
    def post(self, request: Request, collection_id: int, import_id: int) -> Response:
        """Undo an import of books, a mending of text or a correction of page numbers.

        Books on which someone has worked are kept.
        """
        return _undo(request, _of_collection(request, collection_id), import_id)


routes = [
    path("operations/", ProjectActivityView.as_view()),
    path("operations/<int:operation_id>/undo/", ProjectUndoView.as_view()),
]
collection_routes = [
    path("operations/", CollectionActivityView.as_view()),
    path("operations/<int:import_id>/undo/", CollectionUndoView.as_view()),
]
