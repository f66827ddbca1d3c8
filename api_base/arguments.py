"""Types for commands' arguments. No Django, since `find_poetry` starts without it."""

from argparse import ArgumentTypeError
from collections.abc import Callable


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(typed: str) -> int:
        if not typed.isdecimal() or int(typed) < least:
            raise ArgumentTypeError(f"it must be a whole number, {least} or more")
        return int(typed)

    return whole_number
