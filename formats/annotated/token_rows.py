"""A document as a row for each token, for the formats that are written in columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from dataclasses import replace

from formats.annotated.columns import COMMENTS
from formats.annotated.documents import OUTSIDE, Document, Span
from formats.annotated.tags import tags_for
from formats.annotated.writing import Writing
from formats.page import dehyphenate
from formats.tokens import split_at, tokenize, trimmed

BLANK = "_"


class TokenRows:
    """A token is cut in two where a span begins or ends inside it. The offsets of `spans` count tokens."""

    def __init__(self, document: Document, writing: Writing) -> None:
        self.document = document
        self._writing = writing
        text = document.text
        edges = {edge for span in document.spans for edge in trimmed(text, span.start, span.end)}
        self._tokens = split_at(text, document.tokens or tokenize(text), edges)
        starts = [start for start, _ in self._tokens]
        in_tokens = [
            replace(span, start=bisect_left(starts, span.start), end=bisect_left(starts, span.end))
            for span in document.spans
        ]
        self.spans = [span for span in in_tokens if span.start < span.end]
        writing.leave_out("Spans that hold no token", len(in_tokens) - len(self.spans))
        own_starts = [start for start, _ in document.tokens or []]
        # For each row, the document's own token that it is part of.
        self._origins = [bisect_right(own_starts, start) - 1 for start in starts] if document.columns else []

    def __len__(self) -> int:
        return len(self._tokens)

    def words(self) -> list[str]:
        return [" ".join(dehyphenate(self.document.text[start:end]).split()) for start, end in self._tokens]

    def gap_after(self, index: int) -> str:
        """The text up to the next token. The last one ends its line."""
        if index + 1 == len(self._tokens):
            return "\n"
        return self.document.text[self._tokens[index][1] : self._tokens[index + 1][0]]

    def sentence_starts(self) -> set[int]:
        """The tokens that follow a line break which no span crosses."""
        within_span = {index for span in self.spans for index in range(span.start + 1, span.end)}
        return {index for index in range(1, len(self)) if "\n" in self.gap_after(index - 1)} - within_span

    def cells(self, name: str) -> list[str]:
        """The cells of one extra column. Each piece of a token that was cut has the whole token's cell."""
        if name not in self.document.columns:
            return [BLANK] * len(self)
        return [" ".join(self.document.columns[name][origin].split()) or BLANK for origin in self._origins]

    def comments(self) -> list[str]:
        """The comment lines above each token, each with its line end."""
        above = [""] * len(self)
        if cells := self.document.columns.get(COMMENTS):
            for index, origin in enumerate(self._origins):
                if not index or origin != self._origins[index - 1]:
                    above[index] = "".join(map(comment_line, cells[origin].splitlines()))
        return above

    def tags(self, layer: Iterable[Span]) -> list[str]:
        """A tag for each token. The layer's spans must be in order, and must not overlap."""
        tags = [OUTSIDE] * len(self)
        scheme = self._writing.scheme
        for span in layer:
            label = "_".join(span.label.split())
            touches = span.start > 0 and tags[span.start - 1][2:] == label
            if touches and scheme == "io":
                self._writing.note("Spans that IO tags join to the one before")
            tags[span.start : span.end] = tags_for(span.end - span.start, label, scheme, touches)
        return tags


def comment_line(comment: str) -> str:
    line = " ".join(comment.split())
    return f"{line}\n" if line.startswith("#") else f"# {line}\n"


def column_names(documents: Iterable[TokenRows], but: Collection[str] = ()) -> list[str]:
    """The names of the documents' extra columns, such as lemmas. Comments are not among them."""
    names = dict.fromkeys(name for rows in documents for name in rows.document.columns)
    return [name for name in names if name != COMMENTS and name not in but]
