"""What the backup and restore commands print."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cli.errors import plain_errors
from formats.errors import errors_naming
from formats.messages import first_few


def run_and_summarise(work: Callable[[Path, Callable[[str], None]], dict[str, Any]], path: Path) -> str:
    """Runs a backup or a restore with its progress shown, and says what the file holds."""
    with plain_errors(), errors_naming(str(path)), tqdm(leave=False, delay=2, bar_format="{desc}") as bar:

        def show(step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update()

        manifest = work(path, show)
    names = {"corpus.page": "pages", "annotations.annotation": "annotations", "auth.user": "accounts"}
    counts = ", ".join(f"{name} {manifest['tables'][label]['rows']:,}" for label, name in names.items())
    summary = f"{path}, of {manifest['created_at'][:19]} UTC: {counts}, files {manifest['files']:,}."
    if missing := manifest["missing_files"]:
        summary += f" These files were missing from storage: {first_few(missing)}."
    return summary
