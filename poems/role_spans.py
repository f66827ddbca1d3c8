"""Roles as people's answers hold them: a span for each line that is not empty, with its role's name as its label."""

from collections.abc import Iterable
from typing import NamedTuple

from formats.annotated.documents import Span
from formats.tokens import trimmed
from poetry_model.finder.roles import Role


class Line(NamedTuple):
    number: int  # from 0; empty lines count too
    start: int  # its offsets in the page's text, without the white space at either end
    end: int


def filled_lines(text: str) -> list[Line]:
    """The lines that are not empty."""
    lines = []
    offset = 0
    for number, line in enumerate(text.split("\n")):
        if line.strip():
            lines.append(Line(number, *trimmed(text, offset, offset + len(line))))
        offset += len(line) + 1
    return lines


def weakest_first(spans: Iterable[Span]) -> list[Span]:
    """A change of the text can leave two spans on one line. The one that counts comes last.

    That is the line's own, if the line is unchanged. Otherwise it is the one whose role comes first in `Role`, so that
    no title or first line is lost.
    """
    order = list(Role)
    return sorted(spans, key=lambda span: (span.text_changed, order.index(Role(span.label))), reverse=True)


def roles_from_spans(text: str, spans: Iterable[Span]) -> list[Role]:
    """A role for each line of the text, empty ones included. A line that no span touches is other."""
    roles = [Role.OTHER] * (text.count("\n") + 1)
    lines = filled_lines(text)
    for span in weakest_first(spans):
        for line in lines:
            if span.start < line.end and line.start < span.end:
                roles[line.number] = Role(span.label)
    return roles
