"""Signing in, joining by a link, and changing one's password."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError, transaction
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.actions.people import accept_invitation, claim_authorship, find_invitation
from annotations.models import Invitation, Role
from api_base.refusals import Conflict
from api_base.views import checked, endpoint, reply, signed_in
from evaluation.access import may_evaluate
from labeling_site.accounts.authentication import check_password, set_password, user_named


class Credentials(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class NewPassword(serializers.Serializer):
    password = serializers.CharField(max_length=1000, trim_whitespace=False, validators=[validate_password])


class NewAccount(NewPassword):
    username = serializers.RegexField(
        r"\A[\w.@+-]+\Z",
        max_length=60,
        error_messages={"invalid": "Use letters, digits and . @ + - _, with no spaces."},
    )


class PasswordChange(NewPassword):
    current = serializers.CharField(max_length=1000, trim_whitespace=False)


@dataclass
class Account:
    id: int
    username: str
    site_admin: bool
    joined: datetime
    may_evaluate: bool


@dataclass
class Session:
    user: Account | None
    needs_first_admin: bool


@dataclass
class Offer:
    project: int | None  # None for the link that makes the site's first admin
    project_name: str
    role: Role
    author: str  # whose imported work the new account takes over, if anyone's


def _session(request: Request) -> Session:
    user = request.user
    account = (
        Account(user.pk, user.username, user.is_superuser, user.date_joined, may_evaluate(user))
        if isinstance(user, User)
        else None
    )
    return Session(account, not account and not User.objects.filter(is_superuser=True).exists())


def _offer(invitation: Invitation) -> Offer:
    author = invitation.claims.user.username if invitation.claims else ""
    return Offer(invitation.project_id, str(invitation.project or ""), Role(invitation.role), author)


def _join_as_new(invitation: Invitation, username: str, password: str) -> User:
    author = invitation.claims.user if invitation.claims else None
    taken = Conflict("That name is taken. If it is yours, sign in and open the link again.")
    if user_named(username) not in (None, author):
        raise taken
    try:
        with transaction.atomic():
            if author:
                return claim_authorship(invitation, author, username, password)
            user = User.objects.create_user(username, password=password)
            accept_invitation(invitation, user)
            return user
    except IntegrityError:
        raise taken from None


class SessionView(APIView):
    permission_classes = [AllowAny]

    @endpoint(Session)
    def get(self, request: Request) -> Response:
        """Who is signed in, if anyone."""
        return reply(_session(request))

    @endpoint(Session, body=Credentials)
    def post(self, request: Request) -> Response:
        """Sign in, with a cookie."""
        auth.login(request, check_password(**checked(Credentials, request.data)))
        return reply(_session(request))

    @endpoint()
    def delete(self, request: Request) -> Response:
        """Sign out."""
        auth.logout(request)
        return reply()


class JoinView(APIView):
    permission_classes = [AllowAny]

    @endpoint(Offer)
    def get(self, request: Request, token: str) -> Response:
        """What an invitation is to."""
        return reply(_offer(find_invitation(token)))

    @endpoint(Offer, body=NewAccount)
    def post(self, request: Request, token: str) -> Response:
        """Join with a new account or, with no body, as whoever is signed in."""
        invitation = find_invitation(token)
        if request.user.is_authenticated and not request.data:
            accept_invitation(invitation, signed_in(request))
        else:
            auth.login(request, _join_as_new(invitation, **checked(NewAccount, request.data)))
        return reply(_offer(invitation))


class PasswordView(APIView):
    @endpoint(body=PasswordChange)
    def post(self, request: Request) -> Response:
        """Signs out every other browser, and revokes your tokens."""
        change = checked(PasswordChange, request.data)
        user = check_password(signed_in(request).username, change["current"])
        set_password(user, change["password"])
        auth.update_session_auth_hash(request, user)
        return reply()
