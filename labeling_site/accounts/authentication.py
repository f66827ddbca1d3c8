"""Who is asking: by a token, or by a name and password."""

import secrets

from django.contrib import auth
from django.contrib.auth.models import User
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotations.core import fast_queries
from api_base.refusals import Refusal
from corpus.naming import find_named
from formats.digests import text_digest
from labeling_site.accounts.guessing import count_try, forgive_origin
from labeling_site.models import ApiToken

_WRONG = "The name or the password is wrong."


def make_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_hex(20)
    return ApiToken.objects.create(user=user, name=name, digest=text_digest(secret)), secret


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token: ApiToken | None = fast_queries.token_with_user.of(ApiToken).first(text_digest(key))
        if not token:
            raise exceptions.AuthenticationFailed("That token is unknown, or has been revoked.")
        return token.user, token


def user_named(username: str) -> User | None:
    """Case is ignored, unless someone has exactly that name."""
    return find_named(User.objects.all(), User.normalize_username(username), "username")


def refuse_tokens(request: Request) -> None:
    """For actions that a leaked token could use to keep its access after being revoked."""
    if isinstance(request.auth, ApiToken):
        raise exceptions.PermissionDenied("A token cannot do this. Sign in with your password.")


def check_password(request: Request, username: str, password: str) -> User:
    known = user_named(username)
    this_try = count_try(request, username, known)
    if known and not known.is_active and known.has_usable_password():
        if known.check_password(password):  # only its owner learns that it is disabled
            raise Refusal("This account is disabled. A site admin can enable it again.")
        raise Refusal(_WRONG)
    user = auth.authenticate(username=known.username if known else username, password=password)
    if not isinstance(user, User):
        raise Refusal(_WRONG)
    forgive_origin(this_try)
    return user
