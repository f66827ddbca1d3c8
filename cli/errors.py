"""Turning failures that a user can fix into one-line messages."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError

from api_base.outages import outage_in
from formats.errors import FormatError, describe_os_error
from suggesters.base import SuggesterFailed


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise a fault in the files, the database or the storage as a `CommandError`, which prints no traceback."""
    try:
        yield
    except (FormatError, SuggesterFailed) as error:
        raise CommandError(str(error)) from error
    except BrokenPipeError:
        raise  # the reader of the output has closed it, as `head` does, so the command ends silently
    except OSError as error:
        raise CommandError(describe_os_error(error)) from error
    except Exception as error:
        if not (outage := outage_in(error)):
            raise
        raise CommandError(outage) from error
