"""How a command ends when it is stopped, or a file or service fails: with one line, and no traceback."""
# ruff: noqa: PLC0415 - `find_poetry` starts without Django

import codecs
import io
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from formats.errors import FormatError, describe_os_error

_SIGNALLED = 128  # a shell reports a signal as this plus its number


def run_plainly(command: Callable[[], int | None]) -> NoReturn:
    """Run the command and exit with its status. Only a bug in the program prints a traceback."""
    _use_utf8_in_place_of_ascii()
    received = _interrupt_on_stop_signals()
    try:
        try:
            sys.exit(command())
        finally:
            _flush_stdout()
    except (Exception, KeyboardInterrupt) as error:
        if "--traceback" in sys.argv:
            raise
        # An interruption can surface as another error, raised by whatever it left half done.
        if received or isinstance(error, KeyboardInterrupt):
            print("Stopped.", file=sys.stderr)
            sys.exit(_SIGNALLED + (received[0] if received else signal.SIGINT))
        if isinstance(error, BrokenPipeError):
            sys.exit(_SIGNALLED + signal.SIGPIPE)
        cause = _cause_of(error)
        if not cause:
            raise
        sys.exit(cause)


def _use_utf8_in_place_of_ascii() -> None:
    """In an ASCII locale, restart in UTF-8 mode. Python sets the encoding of file names only as it starts."""
    is_ascii = codecs.lookup(sys.getfilesystemencoding()).name == "ascii"
    if is_ascii and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    if isinstance(sys.stdout, io.TextIOWrapper) and codecs.lookup(sys.stdout.encoding).name != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")  # a file name in another encoding is shown as it is


def _interrupt_on_stop_signals() -> list[int]:
    """Make SIGTERM and SIGHUP act like Ctrl-C, so that scratch files are removed. Signals go in the returned list."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        sys.unraisablehook = lambda _: None  # half-built objects would print errors as they are collected
        raise KeyboardInterrupt

    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop_signal) != signal.SIG_IGN:  # nohup ignores SIGHUP
            signal.signal(stop_signal, interrupt)
    return received


def _flush_stdout() -> None:
    """If the output cannot be written, drop it. Otherwise Python tries again on exit, and prints its own error."""
    if sys.stdout is None:
        return
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        error.filename = "Standard output"
        raise


def _cause_of(error: Exception) -> str:
    """A one-line message, or an empty one if the user can do nothing about the error."""
    if isinstance(error, FormatError):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    if isinstance(error, EOFError):
        return "The input ended before the command had its answer."

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error as DatabaseError

    from api_base.outages import outage_in

    if isinstance(error, ImproperlyConfigured):
        return f"A setting is wrong: {error}"
    outage = outage_in(error)
    if outage and isinstance(error, DatabaseError):
        detail = str(error).partition("\n")[0]
        return f"{settings.DATABASES['default']['NAME']}: {outage} ({detail})"
    return outage
