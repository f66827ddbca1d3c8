"""Made-up prose, and spans written into text."""

import re
from random import Random

from formats.annotated.documents import Document, Span


def novel(seed, sentences):
    random = Random(seed)

    def word():
        return "".join(random.choices("etaoinshrdlucm", k=random.randint(2, 7)))

    return " ".join(" ".join(word() for _ in range(9)).capitalize() + "." for _ in range(sentences))


def marked(written, name="a", own_tokens=False):
    """[Tom Jones] is a PER, and [LOC:Bath] a LOC. They may nest."""
    text = ""
    begun = []
    spans = []
    for piece in re.split(r"(\[(?:[A-Za-z]+:)?|\])", written):
        if piece.startswith("["):
            begun.append((len(text), piece[1:-1] or "PER"))
        elif piece == "]":
            start, label = begun.pop()
            spans.append(Span(start, len(text), label))
        else:
            text += piece
    return Document(
        text, spans, name, tokens=[each.span() for each in re.finditer(r"\S+", text)] if own_tokens else None
    )
