"""What tells the names of the index apart, in a form that lasts when the index is built again."""

import json
from typing import NamedTuple

import regex

from corpus.naming import name_key

_POSSESSIVE = regex.compile(r"(?<=\w) ?['\u2019]s$")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LONGEST_KEY = 200


def wording_key(words: str) -> str:
    """Equal for wordings that differ only in case, punctuation or a possessive ending."""
    folded = _POSSESSIVE.sub("", name_key(words))
    return (" ".join(_WORD.findall(folded)) or folded)[:_LONGEST_KEY]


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
