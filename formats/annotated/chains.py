"""Coreference chains, which are read as spans that share a link."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from formats.annotated.documents import Span
from formats.annotated.reading import Reading
from formats.digests import text_digest

MENTION = "MENTION"  # the label of a chain's mention, if its file gives none
_LONGEST_PART = 40  # characters of a mention in a link
_DIGITS = 12
# A link that `_new_link` made, or a chain's own number, as in "7" or "emma/7".
_CHAIN_LINK = re.compile(rf"[\w/]*-[0-9a-f]{{{_DIGITS}}}|(?!\w+://)(.*[/#:])?\d{{1,5}}")


def with_chains(spans: list[Span], chains: Iterable[list[Span]], name: str, text: str, reading: Reading) -> list[Span]:
    """The spans with their chains' links. A mention that is on no span's words becomes a span itself.

    If a span of a chain has a link already, the others get that one. A mention in two chains goes to the longer.
    """
    linked = list(spans)
    by_extent = defaultdict(list)
    for number, span in enumerate(linked):
        by_extent[span.start, span.end].append(number)

    def numbers_of(mention: Span) -> list[int]:
        on_its_words = by_extent[mention.start, mention.end]
        if not on_its_words:
            on_its_words.append(len(linked))
            linked.append(mention)
        return [number for number in on_its_words if linked[number].label == mention.label] or on_its_words

    digest = text_digest(name + text)
    for chain in sorted(filter(None, chains), key=len, reverse=True):
        numbers = [number for mention in sorted(chain) for number in numbers_of(mention)]
        given = [spans[number].link for number in numbers if number < len(spans) and spans[number].link]
        unlinked = [linked[number] for number in numbers if not linked[number].link]
        if not unlinked and not given:
            reading.leave_out("Further links of one span", len(numbers))
            continue
        link = given[0] if given else _new_link(unlinked[0], text, digest)
        for number in numbers:
            if not linked[number].link:
                linked[number] = replace(linked[number], link=link)
            elif linked[number].link != link:
                reading.leave_out("Further links of one span")
    return linked


def _new_link(first: Span, text: str, digest: str) -> str:
    """A chain's number means nothing outside its file, even in another person's answer to the same text.

    So the link is made from the document and the chain's first mention. The document's name is not shown in it, since a
    file may be named after its annotator, whom a release must not name.
    """
    code = text_digest(f"{digest} {first.place}")[:_DIGITS]
    return f"{_shortened(text[first.start : first.end])}-{code}"


def is_chain_link(link: str) -> bool:
    """Such a link only ties spans together. The same link in another file need not name the same entity."""
    return bool(_CHAIN_LINK.fullmatch(link))


def _shortened(words: str) -> str:
    return re.sub(r"\W+", "_", words)[:_LONGEST_PART].strip("_")
