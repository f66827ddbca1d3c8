"""Django's SQLite backend, with a cache for rewriting each statement's placeholders, which it does on every run."""

from functools import lru_cache
from typing import Any

from django.db.backends.sqlite3 import base

_SHORT = 5000  # characters; a longer statement has a list in it, and will not come again


@lru_cache(maxsize=500)
def _with_question_marks(query: str) -> str:
    return str(base.SQLiteCursorWrapper.convert_query(None, query))  # type: ignore[arg-type]


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        if param_names is None and len(query) < _SHORT:
            return _with_question_marks(query)
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=_Cursor)
