"""Signing in, joining by a link, and one's own account."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.cache import cache
from django.db import IntegrityError, transaction
from rest_framework import serializers
from rest_framework.authtoken.models import Token
from rest_framework.exceptions import Throttled
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.actions.people import accept_invitation, claim_authorship, find_invitation
from annotations.models import Invitation, Role
from api_base.refusals import Conflict, Refusal
from api_base.views import checked, endpoint, reply, signed_in
from evaluation.access import may_evaluate

_WRONG_TRIES, _PAUSE_SECONDS = 10, 60


class Credentials(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class NewAccount(serializers.Serializer):
    username = serializers.RegexField(
        r"\A[\w.@+-]+\Z",
        max_length=60,
        error_messages={"invalid": "Use letters, digits and . @ + - _, with no spaces."},
    )
    password = serializers.CharField(max_length=1000, trim_whitespace=False, validators=[validate_password])


class PasswordChange(serializers.Serializer):
    current = serializers.CharField(max_length=1000, trim_whitespace=False)
    password = serializers.CharField(max_length=1000, trim_whitespace=False, validators=[validate_password])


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


@dataclass
class ApiToken:
    token: str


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


def _named(username: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(username)).first()


def _authenticate(username: str, password: str) -> User:
    """Wrong tries are counted by name, since behind a proxy everyone has one address."""
    tries = f"wrong-tries/{hashlib.sha256(username.casefold().encode()).hexdigest()}"
    if cache.get(tries, 0) >= _WRONG_TRIES:
        raise Throttled(detail="Too many wrong passwords. Try again in a minute.")
    known = _named(username)
    user = auth.authenticate(username=known.username if known else username, password=password)
    if not isinstance(user, User):
        cache.set(tries, cache.get(tries, 0) + 1, _PAUSE_SECONDS)
        raise Refusal("The name or the password is wrong.")
    return user


def _join_as_new(invitation: Invitation, username: str, password: str) -> User:
    author = invitation.claims.user if invitation.claims else None
    taken = Conflict("That name is taken. If it is yours, sign in and open the link again.")
    if _named(username) not in (None, author):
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
        return reply(_session(request))

    @endpoint(Session, body=Credentials)
    def post(self, request: Request) -> Response:
        auth.login(request, _authenticate(**checked(Credentials, request.data)))
        return reply(_session(request))

    @endpoint()
    def delete(self, request: Request) -> Response:
        auth.logout(request)
        return reply()


class JoinView(APIView):
    permission_classes = [AllowAny]

    @endpoint(Offer)
    def get(self, request: Request, token: str) -> Response:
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
        """Signs out every other browser."""
        change = checked(PasswordChange, request.data)
        user = _authenticate(signed_in(request).username, change["current"])
        user.set_password(change["password"])
        user.save()
        auth.update_session_auth_hash(request, user)
        return reply()


class TokenView(APIView):
    @endpoint(ApiToken)
    def post(self, request: Request) -> Response:
        """A new token for scripts, sent as `Authorization: Token …`. The old one stops working."""
        user = signed_in(request)
        with transaction.atomic():
            Token.objects.filter(user=user).delete()
            return reply(ApiToken(Token.objects.create(user=user).key))
