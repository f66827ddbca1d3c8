"""Types for commands' arguments. No Django, since `find_poetry` starts without it."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from formats.encodings import checked_encoding
from formats.errors import FormatError


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(typed: str) -> int:
        if not typed.isdecimal() or int(typed) < least:
            raise ArgumentTypeError(f"it must be a whole number, {least} or more")
        return int(typed)

    return whole_number


def add_encoding_argument(parser: ArgumentParser) -> None:
    about = "of the text files, such as windows-1250; default: detected"
    parser.add_argument("--encoding", type=_encoding, default="", metavar="NAME", help=about)


def _encoding(typed: str) -> str:
    try:
        return checked_encoding(typed)
    except FormatError as error:
        raise ArgumentTypeError(error.cause) from None
