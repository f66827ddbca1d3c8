"""Views take serializers in and give dataclasses out; the OpenAPI schema follows from both."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework_dataclasses.serializers import DataclassSerializer

from api_base.refusals import Refusal

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Handler = TypeVar("Handler", bound=Callable[..., Any])
Input = type[serializers.Serializer[Any]]
LARGEST_ID = 2**63 - 1
_CONTENT_TYPES = {
    ".jsonl": "application/jsonl",
    ".csv": "text/csv; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".tex": "application/x-tex",
    ".json": "application/json",
    ".parquet": "application/vnd.apache.parquet",
    ".xml": "application/xml",
    ".graphml": "application/graphml+xml",
    ".gexf": "application/gexf+xml",
    ".zip": "application/zip",
}


def endpoint(
    returns: type | None = None,
    *,
    body: Input | Mapping[str, type] | None = None,
    query: Input | None = None,
    many: bool = False,
    status: int = 200,
    shown_as: type | None = None,
) -> Callable[[Handler], Handler]:
    """Declares what a route takes and returns. A request with anything else is refused.

    The body may also hold the read-only fields of the object that it changes, so that a client can send back what it
    read. They are those of `returns`, or of `shown_as` where another dataclass shows that object.
    """
    responses = {status: _serializer_for(returns)(many=many)} if returns else {204: None}
    describe = extend_schema(request=body, parameters=[query] if query else None, responses=responses)

    def declare(handler: Handler) -> Handler:
        handler.shown_as = shown_as or returns  # type: ignore[attr-defined]
        return describe(handler)

    return declare


@cache
def _serializer_for(dataclass: type) -> Any:
    meta = type("Meta", (), {"dataclass": dataclass})
    return type(dataclass.__name__, (DataclassSerializer,), {"Meta": meta})


def reply(content: "DataclassInstance | Sequence[DataclassInstance] | None" = None, status: int = 200) -> Response:
    return Response(content, status=204 if content is None else status)


def download(content: Iterable[bytes], filename: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(content, content_type=_CONTENT_TYPES[PurePath(filename).suffix], headers=headers)


def checked(serializer: Input, data: Any, partial: bool = False) -> dict[str, Any]:
    """The validated fields. Invalid data is refused with 400."""
    if data is None:
        raise Refusal("The body must be a JSON object.")
    return dict(_shared_serializer(serializer, partial).run_validation(data))


@cache
def _shared_serializer(serializer: Input, partial: bool) -> serializers.Serializer[Any]:
    """One instance serves all requests: validating stores nothing in it, and making one copies all its fields."""
    return serializer(partial=partial)


def public_link(request: Request, path: str) -> str:
    return f"{settings.PUBLIC_URL or request.build_absolute_uri('/').rstrip('/')}/{path}"


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


def share_field(most: float, **options: Any) -> serializers.FloatField:
    def within_range(value: float) -> None:
        if not 0 <= value <= most:  # written so that NaN fails too
            raise serializers.ValidationError(f"Give a number from 0 to {most}.")

    return serializers.FloatField(validators=[within_range], **options)


def signed_in(request: Request) -> User:
    if not isinstance(request.user, User):
        raise exceptions.NotAuthenticated
    return request.user


def site_admin(request: Request) -> User:
    user = signed_in(request)
    if not user.is_superuser:
        raise exceptions.PermissionDenied("Only the site's admins can do this.")
    return user


class FileView(APIView):
    """Sends a file whatever the Accept header says; refusals are still JSON."""

    sends_a_file = True

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
