"""The words of a span, as they are matched with other mentions and quoted."""

import re
import unicodedata
from dataclasses import dataclass

from formats.page import dehyphenate

LONGEST_NAME = 100
_AROUND = 60
# Some corpora label these, and they often begin a sentence.
_PRONOUNS = re.compile(
    "s?he|hi[ms]|hers?|its?|the[ym]|their|we|us|our|me|my|your?|thou|thee|thy|t?here|who|th(is|at|[eo]se)"
    "|(some|any|every|no)(body|one|where)|one|all|some|both|each other"
    "|i|ye|mine|thine|ours|theirs|who(m|se)|\\w{2,4}sel(f|ves)",
    re.IGNORECASE,
)


def one_line(text: str) -> str:
    """As it would read on one line."""
    return " ".join(unicodedata.normalize("NFC", dehyphenate(text)).replace("\u2019", "'").split())


def is_name(words: str) -> bool:
    """Its last word is not in lower case: "Mr. Darcy" and "Lady of the Lake" are names; "A man" and "She" are not."""
    last = next((word for word in reversed(words.split()) if any(map(str.isalpha, word))), "")
    return 1 < len(words) <= LONGEST_NAME and bool(last) and not last.islower() and not is_pronoun(words)


def is_pronoun(words: str) -> bool:
    """In capitals it may be a name, as US and WHO are."""
    return words[1:] == words[1:].lower() and bool(_PRONOUNS.fullmatch(words))


def name_in(text: str) -> str:
    """Empty if the words are not a name."""
    return words if is_name(words := one_line(text)) else ""


@dataclass
class Excerpt:
    before: str
    words: str
    after: str


def excerpt(text: str, start: int, end: int) -> Excerpt:
    """On one line, and cut between words."""
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    if start > _AROUND:
        before = "… " + before.split(maxsplit=1)[-1] if before.strip() else before
    if end + _AROUND < len(text):
        after = after.rsplit(maxsplit=1)[0] + " …" if after.strip() else after
    spaces = " " * before[-1:].isspace(), " " * after[:1].isspace()
    return Excerpt(one_line(before) + spaces[0], one_line(text[start:end]), spaces[1] + one_line(after))
