"""Django's sessions and users, with the two queries that every request makes compiled once."""

from datetime import datetime

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from api_base.prepared import Prepared


@Prepared
def _session(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@Prepared
def _user(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (session := _session.first(self.session_key, timezone.now())):
            self._session_key = None
        return session


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _user.first(user_id)
