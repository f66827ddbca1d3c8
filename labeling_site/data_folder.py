"""The folder that holds everything a site stores."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_data_folder() -> Path:
    folder = Path(os.environ.get("SCANSION_DATA") or user_data_path("scansion")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("broker", "cache", "files"):
            (folder / name).mkdir(exist_ok=True)
    except OSError as error:
        raise SystemExit(f"{folder}: this cannot be the data folder: {error.strerror}") from error
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        try:
            return path.read_text(encoding="utf-8")
        except UnicodeDecodeError:
            raise SystemExit(f"{path}: it is damaged. Delete it; everyone will then sign in again.") from None
