"""The network of names, laid out for drawing."""

from dataclasses import dataclass

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.views import endpoint, reply
from entities.names.api.queries import EntryFilter, selection_for
from entities.names.networks import Tie, Ties, network_of, places_of, strongest_ties
from entities.names.ranking import IndexedName

_TIES_PER_NAME = 2.5  # more would hide one another


def ties_field() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        Ties.choices, default=Ties.SENTENCE, help_text="The window that two names must share, or `relation`."
    )


class NetworkQuery(EntryFilter):
    ties = ties_field()
    size = serializers.IntegerField(min_value=2, max_value=100, default=30, help_text="How many names to take.")


@dataclass
class NetworkNode:
    name: IndexedName
    place: list[float] | None  # x and y, from -1 to 1; null for a name with no tie


@dataclass
class DrawnNetwork:
    nodes: list[NetworkNode]
    ties: list[Tie]  # the heaviest, and each name's heaviest. The files have them all
    all_ties: int
    windows: int  # that name one of the names; 0 for relations


class NetworkView(APIView):
    @endpoint(DrawnNetwork, query=NetworkQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Get the network of the commonest names, which are tied if they appear together or are related."""
        selection, query = selection_for(request, project_id, NetworkQuery)
        network = network_of(selection, Ties(query["ties"]), query["size"])
        ties = strongest_ties(network, int(_TIES_PER_NAME * query["size"]))
        places = places_of(ties)
        nodes = [NetworkNode(name, list(places[name.id]) if name.id in places else None) for name in network.names]
        return reply(DrawnNetwork(nodes, ties, len(network.ties), network.windows))


routes = [path("network/", NetworkView.as_view())]
