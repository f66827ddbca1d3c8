"""The site's accounts, for its admins; and the links by which they let someone choose a new password."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib import auth
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_base.refusals import Refusal
from api_base.views import checked, endpoint, public_link, reply, site_admin
from formats.digests import text_digest
from labeling_site.accounts.authentication import in_person, set_password
from labeling_site.accounts.signing_in import NewPassword
from labeling_site.models import PasswordReset

_RESET_WITHIN = timedelta(days=2)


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
        """Everyone on the site, for its admins."""
        site_admin(request)
        rows = _accounts().order_by("username").values_list("pk", "username", "is_superuser", "last_login")
        return reply([AccountInfo(*row) for row in rows])


class AccountView(APIView):
    @endpoint(body=AccountChanges)
    def patch(self, request: Request, user_id: int) -> Response:
        """Make or unmake a site admin, or stop someone signing in."""
        in_person(request)
        if site_admin(request).pk == user_id:
            raise Refusal("Another admin must do that, so that the site always has one.")
        user = get_object_or_404(_accounts(), pk=user_id)
        user.is_superuser = checked(AccountChanges, request.data)["site_admin"]
        user.save(update_fields=["is_superuser"])
        return reply()


class ResetLinkView(APIView):
    @endpoint(ResetLink)
    def post(self, request: Request, user_id: int) -> Response:
        """It works once, for two days. An earlier one stops working."""
        in_person(request)
        link = {"created_by": site_admin(request), "expires_at": timezone.now() + _RESET_WITHIN}
        user, secret = get_object_or_404(_accounts(), pk=user_id), secrets.token_urlsafe(24)
        PasswordReset.objects.update_or_create(user=user, defaults=link | {"digest": text_digest(secret)})
        return reply(ResetLink(public_link(request, f"reset/{secret}")))


def _owner(resets: QuerySet[PasswordReset], token: str) -> User:
    good = resets.filter(digest=text_digest(token), expires_at__gt=timezone.now(), created_by__is_superuser=True)
    if not (reset := good.first()):
        raise Refusal("This link has been used or has expired. Ask for a new one.")
    return reset.user


class ResetView(APIView):
    permission_classes = [AllowAny]

    @endpoint(ResetOffer)
    def get(self, request: Request, token: str) -> Response:
        """Whose password a link resets."""
        return reply(ResetOffer(_owner(PasswordReset.objects.all(), token).username))

    @endpoint(body=NewPassword)
    def post(self, request: Request, token: str) -> Response:
        """Signs in. Whoever had the old password is signed out, and the account's tokens are revoked."""
        with transaction.atomic():
            user = _owner(PasswordReset.objects.select_for_update(), token)
            set_password(user, **checked(NewPassword, request.data))
        auth.login(request, user)
        return reply()
