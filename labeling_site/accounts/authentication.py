"""Who is asking: by a token, or by a name and password."""

import secrets
from datetime import timedelta

from django.contrib import auth
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from api_base.prepared import Prepared
from api_base.refusals import Refusal
from formats.digests import text_digest
from labeling_site.models import ApiToken, PasswordReset, PasswordTry

WRONG_TRIES, _COUNTED_FOR = 10, timedelta(minutes=5)


def make_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_hex(20)
    return ApiToken.objects.create(user=user, name=name, digest=text_digest(secret)), secret


@Prepared
def _token(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.select_related("user").filter(digest=digest, user__is_active=True)


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = _token.first(text_digest(key))
        if not token:
            raise exceptions.AuthenticationFailed("That token is unknown, or has been revoked.")
        return token.user, token


def user_named(username: str) -> User | None:
    """In any case, unless someone has exactly that name: databases differ in which letters they take as alike."""
    name = User.normalize_username(username)
    return min(User.objects.filter(username__iexact=name), key=lambda user: user.username != name, default=None)


def in_person(request: Request) -> None:
    """So that revoking a leaked token is the end of it."""
    if isinstance(request.auth, ApiToken):
        raise exceptions.PermissionDenied("A token cannot do this. Sign in with your password.")


def set_password(user: User, password: str) -> None:
    """Whoever had the old one is signed out, and the account's tokens and any reset link stop working."""
    with transaction.atomic():
        user.set_password(password)
        user.save(update_fields=["password"])
        for model in (ApiToken, PasswordReset):
            model.objects.filter(user=user).delete()


def check_password(username: str, password: str) -> User:
    """Tries are counted by name, since behind a proxy everyone has one address; and first, so that a burst counts."""
    PasswordTry.objects.filter(created_at__lt=timezone.now() - _COUNTED_FOR).delete()
    known = user_named(username)
    this = PasswordTry.objects.create(
        name_digest=text_digest(f"user {known.pk}" if known else f"name {username.casefold()}")
    )
    tries = PasswordTry.objects.filter(name_digest=this.name_digest)
    if tries.filter(pk__lt=this.pk).count() >= WRONG_TRIES:
        this.delete()
        raise exceptions.Throttled(detail="Too many wrong passwords. Try again in five minutes.")
    user = auth.authenticate(username=known.username if known else username, password=password)
    if not isinstance(user, User):
        raise Refusal("The name or the password is wrong.")
    tries.delete()
    return user
