"""Where each printed line begins in a poem's text, which joins turn-overs and leaves out what the printer added."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

_FEW_EDITS = 64  # told to expect few, the alignment of a poem as long as a book takes linear time


def line_offsets(printed_lines: Sequence[str], text: str) -> list[int]:
    """The two are aligned letter by letter, so that this need not know the rules by which the text was made."""
    lines = [" ".join(line.split()) for line in printed_lines]
    blocks = Levenshtein.opcodes("\n".join(lines), text, score_hint=_FEW_EDITS).as_list()
    block_ends = [printed_end for _, _, printed_end, _, _ in blocks]
    offsets = [0]
    for start in accumulate(len(line) + 1 for line in lines[:-1]):
        # The break before a line is followed, since the line's own first letters may have been left out.
        line_break = start - 1
        _, printed_start, _, text_start, text_end = blocks[bisect_right(block_ends, line_break)]
        offset = min(text_start + start - printed_start, text_end)
        while text[offset : offset + 1].isspace():
            offset += 1
        offsets.append(offset)
    return offsets
