"""Adding pairs to a preference project."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.core.access import MANAGERS, project_of_kinds
from api_base.views import checked, endpoint, reply
from task_kinds.preference import NAME
from task_kinds.preference.pairs import pool_pairs
from task_kinds.shared.candidates import Added


class NewPairs(serializers.Serializer):
    per_query = serializers.IntegerField(
        min_value=1,
        max_value=100,
        default=10,
        help_text="How many pairs each query should have, counting those that it has already.",
    )


class PairsView(APIView):
    @endpoint(Added, body=NewPairs)
    def post(self, request: Request, project_id: int) -> Response:
        """Add pairs to a preference project, from what its relevance project has found relevant."""
        project = project_of_kinds([NAME], request, project_id, MANAGERS)
        fields = checked(NewPairs, request.data)
        return reply(Added(pool_pairs(project, fields["per_query"]), notes=[]))


routes = [path("pairs/", PairsView.as_view())]
