from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import orjson
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, JSONParser

from formats.encodings import checked_encoding, text_encoding
from formats.errors import FormatError
from formats.text import decode_lines

MAX_JSON_BYTES = 2 * 2**20
MAX_TEXT_BYTES = 50 * 2**20


def _refuse_above(most: int, parser_context: Mapping[str, Any] | None) -> None:
    if parser_context and int(parser_context["request"].META["CONTENT_LENGTH"]) > most:
        raise ParseError(f"The request is larger than the limit of {most // 2**20} MB.")


class LimitedJSONParser(JSONParser):
    """The server accepts huge bodies for the sake of uploads, so JSON needs a limit of its own."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        _refuse_above(MAX_JSON_BYTES, parser_context)
        try:
            data = super().parse(stream, media_type, parser_context)
            orjson.dumps(data)  # a reply may quote any of it, so all of it must be writable
        except (RecursionError, orjson.JSONEncodeError):
            raise ParseError(
                "The JSON is nested too deeply, or holds half of a surrogate pair or a number beyond 64 bits."
            ) from None
        return data


class TextFileParser(BaseParser):
    """A file sent as the body becomes {"text": …, "notes": …}. The query's `encoding` may say how to read it."""

    media_type = "*/*"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        _refuse_above(MAX_TEXT_BYTES, parser_context)
        chosen = parser_context["request"].query_params.get("encoding", "") if parser_context else ""
        try:
            with text_encoding(checked_encoding(chosen)) as encodings:
                text = decode_lines(Path("the file"), stream.read())
        except FormatError as error:
            raise ParseError(f"The file cannot be read: {error}.") from None
        return {"text": text, "notes": [f"{note}." for note in encodings.notes()]}
