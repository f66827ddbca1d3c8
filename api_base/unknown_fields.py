"""Refusing the fields and query parameters that a route does not know, since it would silently drop them.

What a route knows is read from its OpenAPI description, so the two cannot drift apart.
"""

import dataclasses
import difflib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

from rest_framework import serializers
from rest_framework.request import Request, is_form_media_type
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle

from api_base.refusals import Refusal

if TYPE_CHECKING:
    from rest_framework.views import APIView

_MOST_NAMED = 10
_LONGEST_NAME = 80
_CACHE_BUSTER = "_"  # as jQuery and others add it


@dataclass(frozen=True)
class _Shape:
    """The names that a JSON object may have."""

    writable: frozenset[str] = frozenset()
    known: frozenset[str] = frozenset()  # with the read-only ones
    inner: Mapping[str, "_Shape"] = dataclasses.field(default_factory=dict)  # of the fields that hold objects


@dataclass(frozen=True)
class _Route:
    parameters: frozenset[str]
    body: _Shape | None  # None where the body is a file


_routes: dict[tuple[type, str], _Route] = {}


class KnownFieldsOnly(BaseThrottle):
    """Installed as a throttle, which is the one check that DRF runs for every view after authentication."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        method = "get" if request.method == "HEAD" else str(request.method).lower()
        if method == "options" or method not in view.http_method_names or not hasattr(view, method):
            return True
        key = (type(view), method)
        if key not in _routes:
            _routes[key] = _describe(view, method)
        route = _routes[key]
        check = partial(_refuse, "query parameter", _unknown_parameters(request, route.parameters))
        if method == "get" and not getattr(view, "sends_a_file", False):
            # A read changes nothing, so it runs before the check. Someone with no access then gets that refusal.
            handler = partial(_then_check, getattr(view, method), check)
            setattr(view, str(request.method).lower(), handler)
        else:
            check()
        if route.body is not None:
            _refuse("field", _unknown_fields(_body_of(request, route.body), route.body, ""))
        return True


def _then_check(handler: Callable[..., Response], check: Callable[[], None], *args: Any, **kwargs: Any) -> Response:
    response = handler(*args, **kwargs)
    check()
    return response


def _body_of(request: Request, shape: _Shape) -> object:
    """No route reads a form, but some clients send an empty one where no body is wanted."""
    if not shape.known and is_form_media_type(request.content_type):
        return dict.fromkeys([*request._request.POST, *request._request.FILES])
    return request.data


def _refuse(kind: str, unknown: Iterator[tuple[str, str]]) -> None:
    sentences = []
    for name, nearest in islice(unknown, _MOST_NAMED):
        sentences.append(f'Unknown {kind} "{name}".')
        if nearest:
            sentences.append(f'Did you mean "{nearest}"?')
    if sentences:
        raise Refusal(" ".join(sentences))


def _unknown_parameters(request: Request, known: frozenset[str]) -> Iterator[tuple[str, str]]:
    for name, value in request.query_params.items():
        changes_nothing = name == _CACHE_BUSTER or (name == "format" and value == "json")
        if name not in known and not changes_nothing:
            yield _with_nearest("", name, known)


def _unknown_fields(value: object, shape: _Shape, path: str) -> Iterator[tuple[str, str]]:
    """A value of the wrong type is left for the serializer to refuse."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _unknown_fields(item, shape, f"{path}[{index}]")
    elif isinstance(value, dict):
        prefix = f"{path}." if path else ""
        for name in sorted(value.keys() - shape.known):
            yield _with_nearest(prefix, name, shape.writable)
        for name, inner in shape.inner.items():
            yield from _unknown_fields(value.get(name), inner, prefix + name)


def _with_nearest(prefix: str, name: str, choices: frozenset[str]) -> tuple[str, str]:
    name = name[:_LONGEST_NAME]
    nearest = difflib.get_close_matches(name, sorted(choices), n=1, cutoff=0.75)
    return prefix + name, nearest[0] if nearest else ""


def _describe(view: "APIView", method: str) -> _Route:
    handler = getattr(view, method)
    schema = handler.kwargs["schema"]()  # where drf-spectacular's `extend_schema` leaves it
    schema.view = view
    schema.method = method.upper()

    parameters: set[str] = set()
    for parameter in schema.get_override_parameters():
        if isinstance(parameter, type):
            parameters.update(parameter().fields)
        elif parameter.location == parameter.QUERY:
            parameters.add(parameter.name)

    body = None if method == "get" else schema.get_request_serializer()
    if isinstance(body, Mapping):
        return _Route(frozenset(parameters), None)
    shape = _shape_of(body(), getattr(handler, "shown_as", None)) if body else _Shape()
    return _Route(frozenset(parameters), shape)


def _shape_of(serializer: serializers.Serializer[Any], shown_as: type | None) -> _Shape:
    """`shown_as` is the dataclass in which the API returns the same object. It is ignored if it shares no field."""
    writable = frozenset(serializer.fields)
    returned = get_type_hints(shown_as) if shown_as else {}
    if writable.isdisjoint(returned):
        returned = {}
    inner = {}
    for name, field in serializer.fields.items():
        item = field.child if isinstance(field, serializers.ListField | serializers.ListSerializer) else field
        if isinstance(item, serializers.Serializer):
            inner[name] = _shape_of(item, _dataclass_in(returned.get(name)))
    return _Shape(writable, writable.union(returned), inner)


def _dataclass_in(hint: Any) -> type | None:
    """The dataclass within a type hint, such as `SpanInfo` in `list[SpanInfo] | None`."""
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return hint
    return next(filter(None, map(_dataclass_in, get_args(hint))), None)
