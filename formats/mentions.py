"""The words of a span, in the form by which two mentions of one name are matched."""

import unicodedata

from formats.page import dehyphenate

LONGEST_NAME = 100


def wording(text: str) -> str:
    """As it would read on one line."""
    return " ".join(unicodedata.normalize("NFC", dehyphenate(text)).replace("\u2019", "'").split())


def is_name(words: str) -> bool:
    """Its last word is not in lower case: "Mr. Darcy" and "Lady of the Lake" are names, and "A man" is not."""
    last = next((word for word in reversed(words.split()) if any(map(str.isalpha, word))), "")
    return 1 < len(words) <= LONGEST_NAME and bool(last) and not last.islower()


def name_in(text: str) -> str:
    """Empty if the words are not a name."""
    return words if is_name(words := wording(text)) else ""
