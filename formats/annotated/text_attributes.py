"""Attributes, for formats in which a value is either a text or a flag that is set."""

import json
from collections.abc import Iterator

from formats.annotated.documents import Span
from formats.annotated.writing import Writing

SET = "true"


def attributes_as_text(span: Span, writing: Writing) -> Iterator[tuple[str, str]]:
    for name, value in span.attributes.as_dict().items():
        if value is True:
            yield name, SET
        elif value is False or value is None or (isinstance(value, str) and not value.strip()):
            writing.leave_out("Attributes that are false or empty", name=name)
        elif isinstance(value, str):
            yield name, value
        else:
            writing.note("Attributes written as text", name=name)
            yield name, json.dumps(value, ensure_ascii=False)


def attribute_value(text: str) -> str | bool:
    return True if text == SET else text
