"""The grades of a relevance project."""

from annotations.core.kind_parts import LabelSpec

# Foley §5.3.1, with the numbers that qrels give them.
GRADES = {"NOT-POETRY": -1, "NOT-RELEVANT": 0, "MAYBE": 1, "DEFINITELY": 2}
RELEVANCE = (
    LabelSpec("DEFINITELY", "d", "It is what the query asks for", positive=True),
    LabelSpec("MAYBE", "m", "It touches on what the query asks for", positive=True),
    LabelSpec("NOT-RELEVANT", "n", "It is poetry, but does not answer the query"),
    LabelSpec("NOT-POETRY", "p", "It is not verse at all"),
)
