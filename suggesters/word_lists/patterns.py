"""Regular expressions that users write, compiled and run within limits."""

import re
import time
from math import prod

import regex

from formats.errors import FormatError
from formats.tokens import Token, trimmed
from suggesters.base import SuggesterFailed

SECONDS_FOR_A_PAGE = 5.0  # for all of a list's patterns together; a longer text is given more
_PAGE = 20_000  # characters
MOST_REPEATS = 1000
_NOT_WITHIN_A_WORD = r"(?:(?<!\w)|(?!\w))"
_REPEAT = re.compile(r"(\)?)(?:\{(\d+)(,?)|\+)")
_RECURSION = re.compile(r"\(\?(?:R|[-+]?\d|&|P[>&])")


def compile_pattern(pattern: str, match_case: bool = True) -> regex.Pattern[str]:
    """The compiled pattern neither starts nor ends within a word."""
    packed = re.sub(r"\\.", "x", pattern)
    packed = "".join(packed.split())  # the flag x allows spaces anywhere
    if "\n" in pattern:
        raise _refusal(pattern, "is not on one line")
    if _RECURSION.search(packed):
        raise _refusal(pattern, "calls itself or one of its groups, which is not allowed")
    if _copies(packed) > MOST_REPEATS:
        raise _refusal(pattern, f"repeats something more than the limit of {MOST_REPEATS:,} times")
    flags = regex.MULTILINE | (0 if match_case else regex.IGNORECASE)
    try:
        regex.compile(pattern, flags, cache_pattern=False)  # alone, so that an error's position is the user's
        return regex.compile(f"{_NOT_WITHIN_A_WORD}(?:{pattern}){_NOT_WITHIN_A_WORD}", flags, cache_pattern=False)
    except regex.error as error:
        raise _refusal(pattern, f"is not a regular expression: {error}") from None
    except (RecursionError, ValueError, KeyError, OverflowError):
        raise _refusal(pattern, "is nested too deeply, or has flags that do not go together") from None


def _copies(pattern: str) -> int:
    """At most how often the compiler copies a part of the pattern. It has no timeout, and writes out every repeat."""
    of_groups: list[int] = []
    of_characters = [1]
    for group_end, least, more in _REPEAT.findall(pattern):
        copies = max(1, int(least) + bool(more)) if least else 2
        (of_groups if group_end else of_characters).append(copies)
    return prod(of_groups) * max(of_characters)


def _refusal(pattern: str, cause: str) -> FormatError:
    return FormatError(f"the pattern /{pattern[:60]}/ {cause}")


def deadline_for(text: str) -> float:
    return time.monotonic() + SECONDS_FOR_A_PAGE * max(1, len(text) / _PAGE)


def pattern_matches(compiled: regex.Pattern[str], written: str, text: str, deadline: float) -> list[Token]:
    seconds = max(0, deadline - time.monotonic())
    try:
        places = [trimmed(text, *found.span()) for found in compiled.finditer(text, timeout=seconds, concurrent=True)]
    except (TimeoutError, MemoryError):
        raise SuggesterFailed(
            f"The pattern /{written[:60]}/ took too long on one text. A repeat within a repeat, as in (a+)+, "
            "is the usual cause."
        ) from None
    return [(start, end) for start, end in places if start < end]
