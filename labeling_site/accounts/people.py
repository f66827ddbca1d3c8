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

from annotations.models import Membership
from api_base.refusals import Refusal
from api_base.views import checked, endpoint, public_link, reply, site_admin
from formats.digests import text_digest
from labeling_site.accounts.authentication import refuse_tokens
from labeling_site.accounts.revoking import set_password, update_account
from labeling_site.accounts.signing_in import NewPassword, SigningInView
from labeling_site.models import PasswordReset

_RESET_WITHIN = timedelta(days=2)


class AccountChanges(serializers.Serializer):
    site_admin = serializers.BooleanField()
    active = serializers.BooleanField(help_text="Whether they may sign in.")


@dataclass
class AccountInfo:
    id: int
    username: str
    site_admin: bool
    last_sign_in: datetime | None
    active: bool  # they may sign in


@dataclass
class ResetLink:
    link: str


@dataclass
class ResetOffer:
    username: str


def _accounts() -> QuerySet[User]:
    """All accounts but the stand-ins for imported authors, who join by invitation."""
    return User.objects.exclude(pk__in=Membership.objects.filter(stand_in=True).values("user"))


def _account_info(user: User) -> AccountInfo:
    return AccountInfo(
        id=user.pk,
        username=user.username,
        site_admin=user.is_superuser,
        last_sign_in=user.last_login,
        active=user.is_active,
    )


class AccountsView(APIView):
    @endpoint(AccountInfo, many=True)
    def get(self, request: Request) -> Response:
        """List the site's accounts. This is for site admins."""
        site_admin(request)
        return reply([_account_info(user) for user in _accounts().order_by("username")])


class AccountView(APIView):
    @endpoint(body=AccountChanges, shown_as=AccountInfo)
    def patch(self, request: Request, user_id: int) -> Response:
        """Give or remove a site admin's rights, or disable or enable an account. Its work stays and still counts."""
        refuse_tokens(request)
        if site_admin(request).pk == user_id:
            raise Refusal("Another admin must do that, so that the site always has one.")
        user = get_object_or_404(_accounts(), pk=user_id)
        update_account(user, **checked(AccountChanges, request.data, partial=True))
        return reply()


class ResetLinkView(APIView):
    @endpoint(ResetLink)
    def post(self, request: Request, user_id: int) -> Response:
        """Make a link with which this person can choose a new password.

        It works once, within two days. Any earlier link stops working.
        """
        refuse_tokens(request)
        link = {"created_by": site_admin(request), "expires_at": timezone.now() + _RESET_WITHIN}
        user = get_object_or_404(_accounts(), pk=user_id)
        if not user.is_active:
            raise Refusal("This account is disabled. Enable it first.")
        secret = secrets.token_urlsafe(24)
        PasswordReset.objects.update_or_create(user=user, defaults=link | {"digest": text_digest(secret)})
        return reply(ResetLink(public_link(request, f"reset/{secret}")))


def _owner(resets: QuerySet[PasswordReset], token: str) -> User:
    allowed = resets.filter(user__is_active=True, created_by__is_active=True, created_by__is_superuser=True)
    valid = allowed.filter(digest=text_digest(token), expires_at__gt=timezone.now())
    reset = valid.first()
    if not reset:
        raise Refusal("This link has been used or has expired. Ask for a new one.")
    return reset.user


class ResetView(SigningInView):
    permission_classes = [AllowAny]

    @endpoint(ResetOffer)
    def get(self, request: Request, token: str) -> Response:
        """Find out whose password a reset link is for."""
        return reply(ResetOffer(_owner(PasswordReset.objects.all(), token).username))

    @endpoint(body=NewPassword)
    def post(self, request: Request, token: str) -> Response:
        """Choose a new password and sign in. Other browsers are signed out, and your tokens and links are revoked."""
        with transaction.atomic():
            user = _owner(PasswordReset.objects.select_for_update(of=["self"]), token)
            set_password(user, **checked(NewPassword, request.data))
        auth.login(request, user)
        return reply()
