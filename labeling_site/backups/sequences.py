"""The last id that each table gave out. A restored site must not give a deleted row's id to a new one."""

from django.apps.registry import Apps
from django.db import connection

_FILLED_BY_MIGRATING = {"django_content_type", "auth_permission"}


def last_ids(apps: Apps) -> dict[str, int]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
        else:
            cursor.execute(
                "SELECT relname, pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname)) "
                "FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid "
                "WHERE attidentity <> '' AND pg_table_is_visible(attrelid)"
            )
        ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
        return {table: last for table, last in cursor.fetchall() if last and table in ours - _FILLED_BY_MIGRATING}


def set_last_ids(ids: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for table, last in ids.items():
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
