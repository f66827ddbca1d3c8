"""What the client raises, and how it warns."""

import inspect
import warnings
from itertools import takewhile
from pathlib import Path


class ScansionError(Exception):
    """The base of the client's own errors."""


class Refused(ScansionError):
    """The site said no. The message is its own sentence, and `status` is that of HTTP."""

    def __init__(self, detail: str, status: int = 400) -> None:
        super().__init__(detail)
        self.status = status


class Unavailable(ScansionError):
    """The site could not be reached, or kept failing. It is safe to try again."""


class OutcomeUnknown(ScansionError):
    """A change was sent, but no clear reply came. It was not sent again, since it may have been made."""


class JobFailed(ScansionError):
    """A job failed, was cancelled, or refused some of its files."""


class ScansionWarning(UserWarning):
    """Something was left out or assumed."""


def warn(message: str) -> None:
    """The warning points at the caller's own line, however deep in the client it arises."""
    package = Path(__file__).parent
    ours = takewhile(lambda frame: Path(frame.filename).parent == package, inspect.stack(context=0))
    warnings.warn(message, ScansionWarning, stacklevel=len(list(ours)) + 1)
