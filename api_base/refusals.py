"""How an action says no, and how that reaches a client: always as {"detail": one sentence}."""

import logging
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from django.http import Http404
from rest_framework import exceptions, status
from rest_framework.response import Response

from api_base.outages import outage_in

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

logger = logging.getLogger(__name__)


class Refusal(exceptions.APIException):
    status_code: int = status.HTTP_400_BAD_REQUEST


class Conflict(Refusal):
    status_code = status.HTTP_409_CONFLICT

    def __init__(self, detail: str, saved: "DataclassInstance | None" = None) -> None:
        super().__init__(detail)
        self.saved = saved


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # noqa: PLC0415 - it reads the settings that name this module

    if outage := outage_in(error):
        logger.warning("%s %s", outage, error)
        return Response({"detail": f"{outage} Try again shortly."}, status.HTTP_503_SERVICE_UNAVAILABLE)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, Http404):
        response.data = {"detail": "This does not exist, or you do not have access to it."}
    elif isinstance(error, exceptions.ValidationError):
        response.data = {"detail": " ".join(_sentences(error.detail)), "fields": error.detail}
    elif isinstance(error, Conflict) and error.saved:
        response.data["saved"] = asdict(error.saved)
    return response


def _sentences(detail: object, field: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [sentence for name, inner in detail.items() for sentence in _sentences(inner, str(name))]
    if isinstance(detail, list):
        sentences = []
        for index, inner in enumerate(detail):
            sentences += _sentences(inner, field if index == 0 else "")  # the field is named only once
        return sentences
    named = field and field != "non_field_errors" and not field.isdigit()
    return [f"{field.replace('_', ' ').capitalize()}: {detail}" if named else str(detail)]
