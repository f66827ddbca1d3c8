"""The words of a span, in the form by which two mentions of one name are matched."""

import re
import unicodedata

from formats.page import dehyphenate

LONGEST_NAME = 100
# Some corpora label these, and they often begin a sentence.
_PRONOUNS = re.compile(
    "s?he|hi[ms]|hers?|its?|the[ym]|their|we|us|our|me|my|your?|thou|thee|thy|t?here|who|th(is|at|[eo]se)"
    "|(some|any|every|no)(body|one|where)|one|all",
    re.IGNORECASE,
)


def wording(text: str) -> str:
    """As it would read on one line."""
    return " ".join(unicodedata.normalize("NFC", dehyphenate(text)).replace("\u2019", "'").split())


def is_name(words: str) -> bool:
    """Its last word is not in lower case: "Mr. Darcy" and "Lady of the Lake" are names; "A man" and "She" are not."""
    last = next((word for word in reversed(words.split()) if any(map(str.isalpha, word))), "")
    return 1 < len(words) <= LONGEST_NAME and bool(last) and not last.islower() and not _is_pronoun(words)


def _is_pronoun(words: str) -> bool:
    """In capitals it may be a name, as US and WHO are."""
    return words.istitle() and bool(_PRONOUNS.fullmatch(words))


def name_in(text: str) -> str:
    """Empty if the words are not a name."""
    return words if is_name(words := wording(text)) else ""
