"""The site's accounts, for its admins; and the links by which they let someone choose a new password."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Refusal
from api_base.views import checked, endpoint, public_link, reply, site_admin
from labeling_site.accounts.signing_in import NewPassword
from labeling_site.models import ApiToken


class AccountChanges(serializers.Serializer):
    site_admin = serializers.BooleanField()


@dataclass
class AccountInfo:
    id: int
    username: str
    site_admin: bool
    last_sign_in: datetime | None


@dataclass
class ResetLink:
    link: str


@dataclass
class ResetOffer:
    username: str


def _accounts() -> QuerySet[User]:
    """Not the stand-ins for imported authors, who come in by invitation."""
    return User.objects.filter(is_active=True)


class AccountsView(APIView):
    @endpoint(AccountInfo, many=True)
    def get(self, request: Request) -> Response:
        site_admin(request)
        rows = _accounts().order_by("username").values_list("pk", "username", "is_superuser", "last_login")
        return reply([AccountInfo(*row) for row in rows])


class AccountView(APIView):
    @endpoint(body=AccountChanges)
    def patch(self, request: Request, user_id: int) -> Response:
        if site_admin(request).pk == user_id:
            raise Refusal("Another admin must do that, so that the site always has one.")
        user = get_object_or_404(_accounts(), pk=user_id)
        user.is_superuser = checked(AccountChanges, request.data)["site_admin"]
        user.save(update_fields=["is_superuser"])
        return reply()


class ResetLinkView(APIView):
    @endpoint(ResetLink)
    def post(self, request: Request, user_id: int) -> Response:
        """It works for two days, until it is used or its owner signs in."""
        site_admin(request)
        user = get_object_or_404(_accounts(), pk=user_id)
        return reply(ResetLink(public_link(request, f"reset/{user.pk}/{default_token_generator.make_token(user)}")))


def _owner(accounts: QuerySet[User], user_id: int, token: str) -> User:
    user = accounts.filter(pk=user_id).first()
    if not (user and default_token_generator.check_token(user, token)):
        raise Refusal("This link has been used or has expired. Ask for a new one.")
    return user


class ResetView(APIView):
    permission_classes = [AllowAny]

    @endpoint(ResetOffer)
    def get(self, request: Request, user_id: int, token: str) -> Response:
        return reply(ResetOffer(_owner(_accounts(), user_id, token).username))

    @endpoint(body=NewPassword)
    def post(self, request: Request, user_id: int, token: str) -> Response:
        """Signs in. Whoever had the old password is signed out, and the account's tokens are revoked."""
        with transaction.atomic():
            user = _owner(_accounts().select_for_update(), user_id, token)
            user.set_password(checked(NewPassword, request.data)["password"])
            user.save()
            ApiToken.objects.filter(user=user).delete()
        auth.login(request, user)
        return reply()
