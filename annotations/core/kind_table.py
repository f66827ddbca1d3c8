"""The kinds of task that the setting `TASK_KINDS` lists. They live above this package, so they are loaded by path."""

from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string


@cache
def kinds_by_name() -> dict[str, Any]:
    """Use `kind_of` or `all_kinds`, which give them their type."""
    kinds = {}
    for path in settings.TASK_KINDS:
        kind = import_string(path)()
        if kind.name in kinds:
            raise ImproperlyConfigured(f"Two task kinds are named {kind.name}.")
        kinds[kind.name] = kind
    return kinds
