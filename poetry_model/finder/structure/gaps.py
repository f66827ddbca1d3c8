"""The places where one poem may end and another begin."""

from dataclasses import dataclass

from poetry_model.finder.structure.book import Book, Line

_SURE_OPENING = 2  # the network's logit


@dataclass(frozen=True, eq=False)
class Gap:
    """Whatever lies between two runs of verse, which may be only a space or the turn of a page."""

    last: Line | None  # the verse before it, if there is any
    lines: list[Line]
    first: Line | None  # the verse after it

    @property
    def turns_page(self) -> bool:
        return bool(self.last and self.first and self.last.page != self.first.page)


def find_gaps(book: Book) -> list[Gap]:
    gaps = []
    last = None
    between: list[Line] = []
    for line in book.lines:
        if not line.is_verse:
            between.append(line)
            continue
        is_break = line.is_set_apart or line.opens_column or line.opening_logit > _SURE_OPENING
        if between or last is None or last.page != line.page or is_break:
            gaps.append(Gap(last, between, line))
        last = line
        between = []
    return [*gaps, Gap(last, between, None)]
