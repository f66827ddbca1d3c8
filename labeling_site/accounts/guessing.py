"""Limits on guessing a password, which do not let a guesser keep its owner out.

A browser that has signed in to an account keeps a signed cookie (OWASP's "device cookie"). The tries of such browsers
are counted apart from strangers', and within each group, each browser or address has a limit of its own.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.http import HttpResponseBase
from django.utils import timezone
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from corpus.naming import name_key
from formats.digests import text_digest
from labeling_site.models import PasswordTry

TRIES_PER_ORIGIN = 10
TRIES_PER_GROUP = 30
_COUNTED_FOR = timedelta(minutes=5)
_BROWSER_KNOWN_FOR = timedelta(days=365)


def _cookie_name(user: User) -> str:
    return f"scansion_browser_{user.pk}"


def _known_browser(request: Request, user: User) -> str | None:
    """The salt changes with the password, so whoever knew only the old one is a stranger again."""
    salt = user.get_session_auth_hash()
    return request.get_signed_cookie(_cookie_name(user), None, salt, _BROWSER_KNOWN_FOR)


def _has_session(request: Request, user: User) -> bool:
    return request.user == user and request.session.get(SESSION_KEY) == str(user.pk)


def remember_browser(request: Request, response: HttpResponseBase) -> None:
    """Give the browser its cookie, if someone is signed in there and it has none yet."""
    user = request.user
    if isinstance(user, User) and _has_session(request, user) and not _known_browser(request, user):
        response.set_signed_cookie(
            _cookie_name(user),
            secrets.token_hex(16),
            salt=user.get_session_auth_hash(),
            max_age=_BROWSER_KNOWN_FOR,
            path=settings.SESSION_COOKIE_PATH,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def _group(user: User, known: bool) -> str:
    return text_digest(f"browsers of user {user.pk}" if known else f"user {user.pk}")


def count_try(request: Request, username: str, user: User | None) -> PasswordTry:
    """Raises Throttled after too many. Call it before checking the password, so that a burst counts."""
    PasswordTry.objects.filter(created_at__lt=timezone.now() - _COUNTED_FOR).delete()
    browser = _known_browser(request, user) if user else None
    group = _group(user, known=bool(browser)) if user else text_digest(f"name {name_key(username)}")
    origin = text_digest(browser or request.META.get("REMOTE_ADDR", ""))
    this = PasswordTry.objects.create(name_digest=group, origin_digest=origin)
    earlier = PasswordTry.objects.filter(name_digest=group, pk__lt=this.pk)
    if earlier.count() >= TRIES_PER_GROUP or earlier.filter(origin_digest=origin).count() >= TRIES_PER_ORIGIN:
        this.delete()
        advice = "" if browser else ", or from a browser in which you have signed in before"
        raise Throttled(detail=f"Too many wrong passwords. Try again in five minutes{advice}.")
    return this


def forgive_origin(right_try: PasswordTry) -> None:
    PasswordTry.objects.filter(name_digest=right_try.name_digest, origin_digest=right_try.origin_digest).delete()


def forget_wrong_passwords(user: User) -> None:
    PasswordTry.objects.filter(name_digest__in=[_group(user, known=True), _group(user, known=False)]).delete()
