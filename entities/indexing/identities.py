"""What tells the names of the index apart, in a form that lasts when the index is built again."""

import json
from typing import NamedTuple

import regex

from annotations.authorities.keys import words_key

_POSSESSIVE = regex.compile(r"(?<=\w) ?['\u2019][sS]$")


def wording_key(words: str) -> str:
    """Equal for wordings that differ only in case, accents, punctuation or a possessive ending."""
    return words_key(_POSSESSIVE.sub("", words.strip()))


class Identity(NamedTuple):
    """Either an entity, or a label with the key of a group's commonest wording. Corrections store it as text."""

    entity: int | None = None
    label: int = 0
    key: str = ""
    is_phrase: bool = False
    split: int = 0  # the id of the operation that split it from another name with this key

    @classmethod
    def from_text(cls, text: str) -> "Identity":
        return cls(*json.loads(text))

    def as_text(self) -> str:
        return json.dumps(self, ensure_ascii=False)
