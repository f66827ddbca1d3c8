"""Checking the offsets that a file gives, and converting them to code points."""

from formats.errors import FormatError


def whole_number(value: object) -> int:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 19:
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**62 and value == int(value):
        return int(value)
    raise FormatError(f"{str(value)[:40]!r} is not a whole number")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str, units: int) -> int:
    """Convert an offset in UTF-16 units, as JavaScript and Java count, to code points."""
    encoded = text.encode("utf-16-le", "surrogatepass")
    if not 0 <= 2 * units <= len(encoded):
        raise FormatError(f"the offset {units} does not lie in its text of {len(encoded) // 2} UTF-16 units")
    try:
        return len(encoded[: 2 * units].decode("utf-16-le"))
    except UnicodeDecodeError:
        raise FormatError(f"the offset {units} falls inside a character, so it does not count UTF-16 units") from None


def same_words(first: str, second: str) -> bool:
    return "".join(first.split()) == "".join(second.split())
