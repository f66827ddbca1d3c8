"""Working out whose answers a file holds. Each tool numbers its users from 1, so a number alone is not enough."""

from typing import NamedTuple

from annotations.imports.options import Options
from formats.errors import FormatError

FILE_NAMES = "file names"  # stands for the tool when the number is in a file's name, as in Emma_1.tsv
_NOBODY = "imported"
_LONGEST_NAME = 150
_OUR_OWN = ("jsonl", "parquet", "page-labels")  # these formats may carry the numbers of any other tool


class AuthorName(NamedTuple):
    name: str
    numbered_by: str = ""  # if the name is only a user's number, the tool that gave it


class AuthorNames:
    """Names the author of each document in one file."""

    def __init__(self, options: Options, tool: str, named: set[str], named_by_path: str) -> None:
        self._options = options
        self._tool = tool
        if options.annotator:
            self._unnamed = AuthorName(options.annotator)
        elif named_by_path:
            self._unnamed = AuthorName(named_by_path, FILE_NAMES)
        else:
            self._unnamed = AuthorName(min(named) if len(named) == 1 else _NOBODY, tool)

    def as_written(self, annotator: str) -> AuthorName:
        name, source = AuthorName(annotator, self._tool) if annotator else self._unnamed
        name = " ".join(name.split())[:_LONGEST_NAME]
        return AuthorName(name, source if name.isdecimal() else "")

    def person(self, annotator: str) -> AuthorName:
        """Return the author's name, as changed under "Who is who"."""
        author_name = self.as_written(annotator)
        for key in (f"{self._tool} {author_name.name}", author_name.name):
            if key in self._options.people:
                return AuthorName(self._options.people[key])
        return author_name


def are_different_tools(first: str, second: str) -> bool:
    return first != second and all(tool and tool not in _OUR_OWN for tool in (first, second))


def ambiguous_number_error(number: str, tool: str) -> FormatError:
    return FormatError(
        f"its annotator is only the number {number}, and other work here has that number too. Under Who is who, "
        f'write "{tool} {number}={number}" if they are one person, or "{tool} {number}=NAME" if this is someone else'
    )
