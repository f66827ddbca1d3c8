"""Signing in, joining by a link, and changing one's password."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib import auth
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotations.blindness.hidden_results import hidden_from_annotators
from annotations.models import Invitation, Role
from annotations.people.cohorts import refuse_if_full
from annotations.people.invitations import accept_invitation, claim_authorship, find_invitation
from api_base.refusals import Conflict
from api_base.views import checked, endpoint, reply, signed_in
from corpus.naming import is_taken, lock_name
from evaluation.access import may_evaluate
from labeling_site.accounts.authentication import check_password
from labeling_site.accounts.guessing import remember_browser
from labeling_site.accounts.revoking import set_password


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
    has_password: bool  # a paid worker has none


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
    hidden: str  # what the role hides from them, even if another project shows it
    cohort: bool  # the link is for a whole class


def _session(request: Request) -> Session:
    user = request.user
    if not isinstance(user, User):
        return Session(user=None, needs_first_admin=not User.objects.filter(is_superuser=True).exists())
    account = Account(
        id=user.pk,
        username=user.username,
        site_admin=user.is_superuser,
        joined=user.date_joined,
        may_evaluate=may_evaluate(user),
        has_password=user.has_usable_password(),
    )
    return Session(account, needs_first_admin=False)


def _offer(invitation: Invitation) -> Offer:
    author = invitation.claims.user.username if invitation.claims else ""
    project = invitation.project
    hidden = hidden_from_annotators(project) if project and invitation.role == Role.ANNOTATOR else ""
    return Offer(
        project=invitation.project_id,
        project_name=str(project or ""),
        role=Role(invitation.role),
        author=author,
        hidden=hidden,
        cohort=invitation.cohort_id is not None,
    )


def _join_as_new(invitation: Invitation, username: str, password: str) -> User:
    author = invitation.claims
    username = User.normalize_username(username)
    hashed = make_password(password)  # slow, so a class that joins at once must not do it in turn
    with transaction.atomic():
        lock_name(User, username)
        if is_taken(User.objects.all(), username, "username", but=author.user_id if author else None):
            raise Conflict("That name is taken. If it is yours, sign in and open the link again.")
        if author:
            return claim_authorship(invitation, author, username, hashed)
        user = User.objects.create(username=username, password=hashed)
        accept_invitation(invitation, user)
        return user


class SigningInView(APIView):
    """Marks the browser of whoever is signed in, so that a stranger's wrong passwords cannot keep them out."""

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        if response.status_code < 400:
            remember_browser(request, response)
        return super().finalize_response(request, response, *args, **kwargs)


class SessionView(SigningInView):
    permission_classes = [AllowAny]

    @endpoint(Session)
    def get(self, request: Request) -> Response:
        """Find out who is signed in, if anyone."""
        return reply(_session(request))

    @endpoint(Session, body=Credentials)
    def post(self, request: Request) -> Response:
        """Sign in with a name and password. The reply sets a session cookie."""
        auth.login(request, check_password(request, **checked(Credentials, request.data)))
        return reply(_session(request))

    @endpoint()
    def delete(self, request: Request) -> Response:
        """Sign out."""
        auth.logout(request)
        return reply()


class JoinView(SigningInView):
    permission_classes = [AllowAny]

    @endpoint(Offer)
    def get(self, request: Request, token: str) -> Response:
        """Find out which project and role an invitation is for."""
        invitation = find_invitation(token)
        if invitation.cohort and not invitation.cohort.members.filter(member__user=request.user.pk).exists():
            refuse_if_full(invitation.cohort)
        return reply(_offer(invitation))

    @endpoint(Offer, body=NewAccount)
    def post(self, request: Request, token: str) -> Response:
        """Accept an invitation with a new account or, if you send no body, as whoever is signed in."""
        invitation = find_invitation(token)
        if request.user.is_authenticated and not request.data:
            accept_invitation(invitation, signed_in(request))
        else:
            auth.login(request, _join_as_new(invitation, **checked(NewAccount, request.data)))
        return reply(_offer(invitation))


class PasswordView(SigningInView):
    @endpoint(body=PasswordChange)
    def post(self, request: Request) -> Response:
        """Change your password. This signs out your other browsers, and revokes your tokens and unused links."""
        change = checked(PasswordChange, request.data)
        user = check_password(request, signed_in(request).username, change["current"])
        set_password(user, change["password"])
        auth.update_session_auth_hash(request, user)
        request.user = user  # with the new password, which signs the browser's cookie
        return reply()
