from dataclasses import dataclass

from formats.mentions import wording

_AROUND = 60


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
    return Excerpt(wording(before) + spaces[0], wording(text[start:end]), spaces[1] + wording(after))
