"""Helpers for management commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, call_command
from filelock import FileLock

from formats.encodings import text_encoding
from formats.outputs import is_stdout


def prepare_data_folder() -> None:
    """Create or migrate the database. Two commands may start at once, hence the lock."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def site_files() -> list[Path]:
    """The files and folders that hold the site, which no command's output may replace."""
    paths = [settings.DATA_DIR / "files", settings.DATA_DIR / "secret_key"]
    database = settings.DATABASES["default"]
    if "sqlite" in str(database["ENGINE"]):
        paths += [Path(f"{database['NAME']}{ending}") for ending in ("", "-wal", "-shm")]
    return paths


def say(command: BaseCommand, summary: str, *, beside: Path) -> None:
    """Print the summary on standard output, or on standard error if the output file `beside` is standard output."""
    stream = command.stderr if is_stdout(beside) else command.stdout
    stream.write(summary, style_func=str)


@contextmanager
def reporting_encodings(command: BaseCommand, chosen: str) -> Iterator[None]:
    """Reads text files as --encoding says. Afterwards, even after a failure, names those that were not UTF-8."""
    with text_encoding(chosen) as encodings:
        try:
            yield
        finally:
            for note in encodings.notes(_as_given):
                command.stderr.write(f"Note: {note}", style_func=str)


def _as_given(path: Path) -> str:
    """A file from a ZIP is given by name alone, since its temporary folder means nothing to the user."""
    return str(path) if path.exists() else path.name
