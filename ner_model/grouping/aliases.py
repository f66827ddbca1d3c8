"""Names that the text itself says are one person's, as in "Natty Bumppo, known as Hawkeye"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from ner_model.grouping.context import Context, Mention

_TITLE = r"(?:\p{Lu}\p{Ll}+\.?\s+)?"  # which a tagger may have left out of the span
_QUOTE = r"""(?:["“'\u2018_]\s*)?"""
_ADVERB = r"(?:better|commonly|familiarly|generally|otherwise|usually|always|also)"
_ALSO_CALLED = regex.compile(
    rf"""\s*[,(]?\s*(?:alias|n[ée]e|nicknamed|surnamed|{_ADVERB}\s+called
    |(?:{_ADVERB}\s+)?known\s+(?:(?:to|among|in)\s+(?:\p{{Ll}}+\s+){{1,8}})?as)\s+(?:the\s+)?{_QUOTE}{_TITLE}""",
    regex.VERBOSE,
)
_OR = regex.compile(rf"\s*[,(]\s*or\s+{_QUOTE}{_TITLE}")
_AS_CALLED = regex.compile(r"""[\s,"”'\u2019_]*as\s+(?:\w+\s+){1,5}call(?:ed|s)?\b""")
_LONGEST_GAP = 100  # characters


def stated_aliases(context: Context, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """The mentions must be in the text's order."""
    for first, second in pairwise(mentions):
        if not 0 < second.start - first.end <= _LONGEST_GAP:
            continue
        between = context.text[first.end : second.start]
        if _ALSO_CALLED.fullmatch(between) or (_OR.fullmatch(between) and _AS_CALLED.match(context.after(second, 80))):
            yield first, second
