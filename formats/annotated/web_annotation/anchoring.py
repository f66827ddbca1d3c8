"""Finding the words that a target's selectors mark."""

import re
from contextlib import suppress
from os.path import commonprefix

from formats.annotated.offsets import from_utf16, same_words, whole_number
from formats.annotated.reading import Reading
from formats.annotated.records import Record, optional_text, text_of
from formats.annotated.web_annotation.shapes import POSITION, QUOTE, Target
from formats.errors import FormatError

Range = tuple[int, int]

_MARGIN = 200  # characters, for white space that the text has and the quoted context lacks


def ranges_marked(target: Target, text: str, reading: Reading) -> list[Range]:
    """The quote outranks the position, which a browser counted in a web page and not in this text."""
    position = target.selectors.get(POSITION)
    quote = target.selectors.get(QUOTE)
    stated = (whole_number(position["start"]), whole_number(position["end"])) if position else None
    if not quote:
        return [stated] if stated else []
    exact = text_of(quote["exact"])
    offered = [(start, end) for start, end in _ways_to_count(stated, text) if same_words(text[start:end], exact)]
    context = _Context(quote, text)
    if fitting := [each for each in offered if context.fit(each) == context.length]:
        return fitting[:1]

    fits = {each: context.fit(each) for each in [*offered, *_occurrences(exact, text)]}
    if not fits:
        reading.leave_out("Annotations whose words are not in the text", name=exact)
        return []
    best_fit = max(fits.values())
    best = [each for each, fit in fits.items() if fit == best_fit]
    if best[0] in offered:
        return best[:1]
    if len(best) == 1:
        reading.note("Annotations found by their words, which were not at their positions", bool(stated))
        return best
    if stated or best_fit < context.length:
        reading.leave_out("Annotations whose words could be in several places", name=exact)
        return []
    # This is what the standard asks for a quote that stands alone.
    reading.note("Quotes that match in several places, each of which was marked", name=exact)
    return best


def is_off_its_position(target: Target, text: str) -> bool:
    """Whether its quote shows that its position was not counted in this text's code points."""
    position = target.selectors.get(POSITION)
    quote = target.selectors.get(QUOTE)
    if not (position and quote):
        return False
    return not same_words(
        text[whole_number(position["start"]) : whole_number(position["end"])], text_of(quote["exact"])
    )


def _ways_to_count(stated: Range | None, text: str) -> list[Range]:
    """The standard counts code points, but tools that run in a browser count UTF-16 units."""
    if not stated:
        return []
    start, end = stated
    ways = [stated]
    if not text.isascii():
        with suppress(FormatError):
            ways.append((from_utf16(text, start), from_utf16(text, end)))
    return [(start, end) for start, end in ways if 0 <= start <= end <= len(text)]


def _occurrences(exact: str, text: str) -> list[Range]:
    if not exact.strip():
        return []
    return [found.span() for found in re.finditer(r"\s+".join(map(re.escape, exact.split())), text)]


def _without_spaces(text: str) -> str:
    return "".join(text.split())


class _Context:
    """The words that a quote gives before and after itself."""

    def __init__(self, quote: Record, text: str) -> None:
        self._text = text
        self._prefix = _without_spaces(optional_text(quote.get("prefix")))
        self._suffix = _without_spaces(optional_text(quote.get("suffix")))
        self.length = len(self._prefix) + len(self._suffix)

    def fit(self, place: Range) -> int:
        """How many of their characters the text has round that place."""
        start, end = place
        reach = self.length + _MARGIN
        before = _without_spaces(self._text[max(0, start - reach) : start])
        after = _without_spaces(self._text[end : end + reach])
        return _shared_start(before[::-1], self._prefix[::-1]) + _shared_start(after, self._suffix)


def _shared_start(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 - words, not paths
