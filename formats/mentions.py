"""The words of a span, as they are matched with other mentions and quoted."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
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
    """The text as it would read on one line, with broken words joined and plain apostrophes."""
    return " ".join(unicodedata.normalize("NFC", dehyphenate(text)).replace("\u2019", "'").split())


def is_name(words: str) -> bool:
    """A name does not end in a lower-case word: "Mr. Darcy" and "Lady of the Lake" are names, "A man" is not."""
    last = next((word for word in reversed(words.split()) if any(map(str.isalpha, word))), "")
    return 1 < len(words) <= LONGEST_NAME and bool(last) and not last.islower() and not is_pronoun(words)


def is_pronoun(words: str) -> bool:
    """A word in capitals is not taken for a pronoun, since it may be a name such as US or WHO."""
    return words[1:] == words[1:].lower() and bool(_PRONOUNS.fullmatch(words))


def best_name(mentions: Iterable[str]) -> str:
    """What to call the entity of these mentions: the commonest, and of those the fullest. Names go before pronouns."""
    counts = Counter(map(one_line, mentions))
    return max(counts, key=lambda words: (is_name(words), not is_pronoun(words), counts[words], len(words)))


def name_in(text: str) -> str:
    """The text on one line if it is a name, and otherwise empty."""
    words = one_line(text)
    return words if is_name(words) else ""


@dataclass
class Excerpt:
    before: str
    words: str
    after: str


def excerpt(text: str, start: int, end: int) -> Excerpt:
    """A span's words with a few words before and after them, all on one line."""
    before = text[max(0, start - _AROUND) : start]
    after = text[end : end + _AROUND]
    if start > _AROUND and before.strip():
        before = "… " + before.split(maxsplit=1)[-1]
    if end + _AROUND < len(text) and after.strip():
        after = after.rsplit(maxsplit=1)[0] + " …"
    space_before = " " if before[-1:].isspace() else ""
    space_after = " " if after[:1].isspace() else ""
    return Excerpt(one_line(before) + space_before, one_line(text[start:end]), space_after + one_line(after))
