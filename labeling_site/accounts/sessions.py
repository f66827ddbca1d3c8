"""Django's sessions and users, read by fast queries, since save-and-next needs both."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotations.core import fast_queries


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = fast_queries.session.first(self.session_key, timezone.now())
        if not session:
            self._session_key = None
        return session


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return fast_queries.active_user.first(user_id)
