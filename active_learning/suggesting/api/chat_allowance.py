"""A chat suggester's estimate, and agreeing to it. Only admins may do either."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from active_learning.access import suggester_for
from active_learning.models import Suggester
from active_learning.suggesting import chat_allowance
from active_learning.suggesting.actions import stop_reading
from active_learning.suggesting.api.replies import SuggesterInfo, suggester_info
from active_learning.suggesting.chat_allowance import MOST_COMING_PAGES, ChatEstimate, EstimateScope
from active_learning.suggesting.sources.base import Content
from active_learning.suggesting.sources.chat import ChatServer
from annotations.core.access import MANAGERS
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, signed_in


class EstimateQuery(serializers.Serializer):
    scope = serializers.ChoiceField(
        EstimateScope.choices,
        default=EstimateScope.GOLD.value,
        help_text="The pages that it is scored on, or the next ones that people are given.",
    )
    pages = serializers.IntegerField(
        min_value=0, max_value=MOST_COMING_PAGES, default=100, help_text="How many of the coming pages."
    )


class AgreedEstimate(EstimateQuery):
    version = serializers.CharField(max_length=255, help_text="As in the estimate.")
    requests = serializers.IntegerField(min_value=0, help_text="As in the estimate. If more are needed, it is refused.")


def _chat_suggester(request: Request, project_id: int, suggester_id: int) -> Suggester:
    suggester = suggester_for(request, project_id, suggester_id, MANAGERS)
    if suggester.source != ChatServer.name:
        raise Refusal(f"{suggester.name} is not a language model, so it has no prompt and no estimate.")
    return suggester


class EstimateView(APIView):
    @endpoint(ChatEstimate, query=EstimateQuery)
    def get(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Count the requests and estimate the tokens that a language model would need. Nothing is sent to it."""
        suggester = _chat_suggester(request, project_id, suggester_id)
        query = checked(EstimateQuery, request.query_params)
        return reply(chat_allowance.estimate(suggester, EstimateScope(query["scope"]), query["pages"]))


class AllowanceView(APIView):
    @endpoint(ChatEstimate, body=AgreedEstimate)
    def post(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Agree to an estimate. Gold pages are sent at once, and coming pages as they are handed out."""
        suggester = _chat_suggester(request, project_id, suggester_id)
        body = checked(AgreedEstimate, request.data)
        scope = EstimateScope(body["scope"])
        chat_allowance.agree(suggester, body["version"], scope, body["pages"], body["requests"])
        return reply(chat_allowance.estimate(suggester, scope, body["pages"]))

    @endpoint()
    def delete(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Withdraw all that was agreed to and not yet sent."""
        stop_reading(_chat_suggester(request, project_id, suggester_id))
        return reply()


class PromptView(APIView):
    @endpoint(SuggesterInfo)
    def post(self, request: Request, project_id: int, suggester_id: int) -> Response:
        """Write the prompt again from the present guidelines, labels and gold. A new prompt needs a new agreement."""
        chat_allowance.renew_prompt(_chat_suggester(request, project_id, suggester_id), Content(signed_in(request)))
        return reply(suggester_info(_chat_suggester(request, project_id, suggester_id)))


routes = [
    path("suggesters/<int:suggester_id>/estimate/", EstimateView.as_view()),
    path("suggesters/<int:suggester_id>/allowance/", AllowanceView.as_view()),
    path("suggesters/<int:suggester_id>/prompt/", PromptView.as_view()),
]
