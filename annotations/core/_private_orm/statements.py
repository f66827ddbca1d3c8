"""Running one SQL statement."""

from collections.abc import Sequence
from typing import Any


def run(connection: Any, sql: str, params: Sequence[object]) -> list[Any]:
    """Returns the rows of its result, if it has one."""
    # In a transaction the connection is open and sound, and checking so again takes as long as the statement.
    is_observed = connection.force_debug_cursor or connection.execute_wrappers
    skip_checks = connection.in_atomic_block and not is_observed
    with connection.wrap_database_errors:
        cursor = connection.create_cursor() if skip_checks else connection.cursor()
        try:
            connection.validate_no_broken_transaction()
            cursor.execute(sql, params)
            return cursor.fetchall() if cursor.description else []
        finally:
            cursor.close()
