"""One's own tokens for scripts."""

from dataclasses import dataclass
from datetime import datetime

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Refusal
from api_base.views import checked, endpoint, reply, signed_in
from labeling_site.accounts.authentication import make_token, refuse_tokens
from labeling_site.accounts.revoking import revoke_token
from labeling_site.models import ApiToken

_MOST_TOKENS = 50


class NewToken(serializers.Serializer):
    name = serializers.CharField(
        max_length=80, default="A script", help_text="A name that reminds you what the token is for."
    )


@dataclass
class TokenInfo:
    id: int
    name: str
    created_at: datetime


@dataclass
class MadeToken(TokenInfo):
    token: str


class TokensView(APIView):
    @endpoint(TokenInfo, many=True)
    def get(self, request: Request) -> Response:
        """List your API tokens, without their secrets."""
        tokens = ApiToken.objects.filter(user=signed_in(request)).order_by("pk")
        return reply([TokenInfo(each.pk, each.name, each.created_at) for each in tokens])

    @endpoint(MadeToken, body=NewToken, status=201)
    def post(self, request: Request) -> Response:
        """Make an API token. It is shown only now. Send it as `Authorization: Token …`."""
        refuse_tokens(request)
        if ApiToken.objects.filter(user=signed_in(request)).count() >= _MOST_TOKENS:
            raise Refusal(f"You may have at most {_MOST_TOKENS} tokens. Revoke one first.")
        token, secret = make_token(signed_in(request), **checked(NewToken, request.data))
        return reply(MadeToken(token.pk, token.name, token.created_at, secret), status=201)


class TokenView(APIView):
    @endpoint()
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke one of your tokens, and the unused invitations that were made with it."""
        revoke_token(get_object_or_404(ApiToken, pk=token_id, user=signed_in(request)))
        return reply()
