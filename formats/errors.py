from collections.abc import Iterator
from contextlib import contextmanager


class FormatError(Exception):
    """A file cannot be used. The message is one line, with the file, the line number and the cause."""

    def __init__(self, cause: str, *, line: int | None = None, file: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.file = file

    @property
    def placed_cause(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause

    def __str__(self) -> str:
        return f"{self.file}: {self.placed_cause}" if self.file else self.placed_cause


class Busy(FormatError):
    """The server that has a file asks for time."""

    def __init__(self, server: str, seconds: float) -> None:
        super().__init__(f"{server} is busy and asks to wait {seconds:.0f} seconds")
        self.seconds = seconds


@contextmanager
def errors_naming(file: str) -> Iterator[None]:
    """Add the file's name to any error that is raised within, so that a reader need not know the name."""
    try:
        yield
    except FormatError as error:
        error.file = error.file or file
        raise
    except OSError as error:
        raise FormatError(error.strerror or str(error), file=file) from error


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
