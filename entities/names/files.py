"""Writing the index as CSV or JSON Lines, and its networks as GraphML and GEXF."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import networkx as nx
from more_itertools import chunked

from annotations.models import Label
from entities.models.index import Measure
from entities.names.counts import Grouping, counts_by, poem_title
from entities.names.networks import Network
from entities.names.quoting import quoted, with_context
from entities.names.ranking import IndexedName, decade_order, described
from entities.names.selection import Selection
from formats.annotated.records import json_line
from formats.tei.markup import xml_text

_NAMES_AT_ONCE = 100
_MENTIONS_AT_ONCE = 1000
_NAME_COLUMNS = ["id", "name", "label", "link"]
_TOTALS = [*Measure.values, "from_gold", "from_people", "from_model", "linked"]
_YEARS_AND_COUNTS = ["first_year", "last_year", *Measure.values]
# Each heading, with its field in the rows of `counts_by`.
_GROUP_COLUMNS = {
    Grouping.BOOK: {"book": "identifier", "book_title": "book_title"},
    Grouping.POEM: {"book": "identifier", "poem": "number", "title": "title", "poet": "poet", "work": "work_id"},
    Grouping.POET: {"poet": "key"},
    Grouping.DECADE: {"decade": "key"},
}
_MENTION_COLUMNS = "book year leaf start end before text after poem_title poet source placed_by".split()  # noqa: SIM905

Writer = Callable[[Sequence[str], Iterable[Iterable[object]]], Iterator[bytes]]  # takes headings and rows


def json_lines(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    for some in chunked(rows, _MENTIONS_AT_ONCE):
        yield "".join(json_line(dict(zip(headings, row, strict=True))) for row in some).encode()


class Tables:
    """The tables of some names, which are given as rows of totals."""

    def __init__(self, selection: Selection, totals: list[dict[str, Any]], write: Writer) -> None:
        self._write = write
        self._selection = selection
        self._totals = totals
        self._labels = label_names(selection)

    def names(self) -> Iterator[bytes]:
        names = (name for some in self._groups_of_names() for name in some)
        rows = ([*self._cells(name), *(getattr(name, field) for field in _TOTALS)] for name in names)
        return self._write([*_NAME_COLUMNS, *_TOTALS], rows)

    def counts(self, grouping: Grouping) -> Iterator[bytes]:
        headings = [*_NAME_COLUMNS, *_GROUP_COLUMNS[grouping], *_YEARS_AND_COUNTS]
        return self._write(headings, self._count_rows(grouping))

    def mentions(self) -> Iterator[bytes]:
        return self._write([*_NAME_COLUMNS, *_MENTION_COLUMNS, "printed_number"], self._mention_rows())

    def _groups_of_names(self) -> Iterator[list[IndexedName]]:
        return map(described, chunked(self._totals, _NAMES_AT_ONCE))

    def _cells(self, name: IndexedName) -> list[object]:
        return [name.id, name.name, self._labels.get(name.label, ""), name.link]

    def _count_rows(self, grouping: Grouping) -> Iterator[list[object]]:
        fields = [*_GROUP_COLUMNS[grouping].values(), *_YEARS_AND_COUNTS]
        for names in self._groups_of_names():
            by_name: dict[int, list[dict[str, Any]]] = {name.id: [] for name in names}
            rows = list(counts_by(self._selection, list(by_name), grouping).order_by("key"))
            if grouping == Grouping.DECADE:
                rows.sort(key=lambda row: decade_order(row["key"]))
            for row in rows:
                if grouping == Grouping.POEM:
                    row["title"] = poem_title(row["title"], row["opening"])
                by_name[row["name_id"]].append(row)
            for name in names:
                yield from ([*self._cells(name), *(row[field] for field in fields)] for row in by_name[name.id])

    def _mention_rows(self) -> Iterator[list[object]]:
        for names in self._groups_of_names():
            cells = {name.id: self._cells(name) for name in names}
            mentions = self._selection.mentions_of(list(cells)).order_by("name", "indexed", "sentence", "page", "start")
            for ids in chunked(list(mentions.values_list("pk", flat=True)), _MENTIONS_AT_ONCE):
                loaded = with_context(mentions.model.objects.all()).in_bulk(ids)
                some = [loaded[pk] for pk in ids if pk in loaded]
                for mention, quote in zip(some, quoted(some, self._selection.access), strict=True):
                    place = [quote.book.identifier, quote.book.year, quote.leaf, quote.start, quote.end]
                    text = [quote.text.before, quote.text.words, quote.text.after]
                    origin = [quote.poem, quote.poet, quote.source.value, quote.placed_by.value]
                    yield [*cells[mention.name_id], *place, *text, *origin, quote.printed_number]


def label_names(selection: Selection) -> dict[int, str]:
    return dict(Label.with_deleted.filter(project=selection.access.project).values_list("pk", "name"))


def network_file(
    network: Network, labels: Mapping[int, str], is_directed: bool, write: Callable[[nx.Graph, io.BytesIO], None]
) -> bytes:
    graph = nx.MultiDiGraph() if is_directed else nx.Graph()
    for name in network.names:
        graph.add_node(
            f"n{name.id}",
            label=xml_text(name.name),
            span_label=xml_text(labels.get(name.label, "")),
            link=xml_text(name.link),
            **{field: getattr(name, field) for field in _TOTALS},
        )
    for number, tie in enumerate(network.ties):
        # GraphML takes an edge's id from its key.
        of_relation = {"key": number, "label": xml_text(tie.label)} if is_directed else {}
        graph.add_edge(f"n{tie.source}", f"n{tie.target}", weight=tie.weight, **of_relation)
    content = io.BytesIO()
    write(graph, content)
    return content.getvalue()
