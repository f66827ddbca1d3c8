from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError

from formats.errors import FormatError


@contextmanager
def plain_errors() -> Iterator[None]:
    """Tells a fault in the files in one line."""
    try:
        yield
    except FormatError as error:
        raise CommandError(str(error)) from error
    except OSError as error:
        raise CommandError(f"{error.filename}: {error.strerror}") from error
