from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError

from api_base.outages import outage_in
from formats.errors import FormatError, describe_os_error


@contextmanager
def plain_errors() -> Iterator[None]:
    """Tells a fault in the files, the database or storage in one line."""
    try:
        yield
    except FormatError as error:
        raise CommandError(str(error)) from error
    except BrokenPipeError:
        raise  # the reader has all that it wants, so the command ends without a word
    except OSError as error:
        raise CommandError(describe_os_error(error)) from error
    except Exception as error:
        if not (outage := outage_in(error)):
            raise
        raise CommandError(outage) from error
