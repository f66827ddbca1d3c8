"""Downloading the index of names, and its networks."""

from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx
from django.http import Http404, StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotations.blindness.feedback import note_answers_seen, note_download
from annotations.core.snapshot import Snapshot
from api_base.refusals import Conflict
from api_base.views import FileView, download, id_field
from entities.models.index import Measure
from entities.names.api.networks import ties_field
from entities.names.api.queries import EntryFilter, measure_field, selection_for, visible_name
from entities.names.counts import Grouping
from entities.names.files import Tables, Writer, json_lines, label_names, network_file
from entities.names.networks import Ties, network_of
from entities.names.selection import Access
from entities.names.totals import Totals
from formats.tables import csv_lines

_TABLES: dict[str, Callable[[Tables], Iterator[bytes]]] = {
    "names": Tables.names,
    "mentions": Tables.mentions,
    **{f"counts-by-{grouping}": partial(Tables.counts, grouping=grouping) for grouping in Grouping},
}
_WRITERS: dict[str, Writer] = {"csv": csv_lines, "jsonl": json_lines}
_NAMING_PAGES = ("mentions", "counts-by-poem")
_NETWORKS = {"network.graphml": nx.write_graphml, "network.gexf": nx.write_gexf}


class FileQuery(EntryFilter):
    only = id_field(required=False, help_text="For a table: the id of the only name to write.")
    by = measure_field(Measure.MENTIONS)
    ties = ties_field()
    size = serializers.IntegerField(
        min_value=2, max_value=1000, default=1000, help_text="For a network: how many names to take."
    )


def _note_pages_seen(access: Access) -> None:
    """The pages that the file leaves out stay hidden."""
    viewer = access.viewer
    if access.hidden_pages:
        note_answers_seen(viewer.user, access.project.draws.exclude(page__in=access.hidden_in_query))
    else:
        note_download(Snapshot.of(access.project), viewer.user)


class IndexFileView(FileView):
    @extend_schema(parameters=[FileQuery], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int, name: str) -> StreamingHttpResponse:
        """Download `names.csv`, `mentions.csv`, `counts-by-book.csv`, `network.graphml` or `network.gexf`.

        There are also counts by poem, by poet and by decade. For JSON Lines, end a table's name in `.jsonl`.
        """
        selection, query = selection_for(request, project_id, FileQuery)
        access = selection.access
        table, _, ending = name.partition(".")
        is_a_table = table in _TABLES and ending in _WRITERS
        if not is_a_table and name not in _NETWORKS:
            raise Http404
        if not (access.index and access.index.is_built):
            raise Conflict("The index is still being built. Try again in a moment.")
        if name in _NETWORKS:
            network = network_of(selection, Ties(query["ties"]), query["size"])
            is_directed = query["ties"] == Ties.RELATION
            return download([network_file(network, label_names(selection), is_directed, _NETWORKS[name])], name)
        if "only" in query:
            totals = Totals(selection).of([visible_name(access, query["only"]).pk])
        else:
            totals = Totals(selection).ranked(query["by"])
        if table in _NAMING_PAGES:
            _note_pages_seen(access)
        return download(_TABLES[table](Tables(selection, totals, _WRITERS[ending])), name)


routes = [path("export/<str:name>", IndexFileView.as_view())]
