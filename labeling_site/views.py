"""What the site serves beside its packages' routes."""

from functools import cache
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import get_script_prefix
from django.utils.html import escape
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from jobs.replies import worker_infos


@require_safe
@never_cache
@ensure_csrf_cookie
def front_end(request: HttpRequest) -> HttpResponse:
    """The front end's one page, with the path at which the site is mounted written into it."""
    page = (settings.STATIC_ROOT / "index.html").read_text(encoding="utf-8")
    page = page.replace('"./', f'"{escape(settings.STATIC_URL)}')
    page = page.replace('data-root="/"', f'data-root="{escape(get_script_prefix())}"')
    return HttpResponse(page)


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """200 when the database answers and every queue has a worker."""
    try:
        workers = {worker.queue.value: worker.alive for worker in worker_infos()}
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": workers}, status=200 if all(workers.values()) else 503)


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class SchemaView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """Get the description of this API, in OpenAPI 3."""
        return Response(_schema())


def not_found(request: HttpRequest, exception: Exception | None = None) -> JsonResponse:
    return JsonResponse({"detail": "There is no such address."}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": "The server met an error; its log has the details."}, status=500)
