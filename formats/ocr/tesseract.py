"""Reading a page image with Tesseract, where it is installed."""

import io
import os
import shutil
import subprocess

from formats.errors import FormatError
from formats.images import Scan, load_picture
from formats.ocr import hocr
from formats.page import PageText

_TIME_LIMIT_SECONDS = 600


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(scan: Scan, language: str) -> PageText:
    picture = io.BytesIO()
    load_picture(scan.content).save(picture, "PPM")
    try:
        run = subprocess.run(
            # Not `hocr`, which names a config file that a folder of languages may lack.
            ["tesseract", "stdin", "stdout", "-l", language, "-c", "tessedit_create_hocr=1"],
            input=picture.getvalue(),
            capture_output=True,
            timeout=_TIME_LIMIT_SECONDS,
            # Its threads slow it badly on a machine that has other work.
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise FormatError(f"Tesseract took more than {_TIME_LIMIT_SECONDS} seconds") from None
    if b"Failed loading language" in run.stderr:  # with two languages it would go on without that one
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False)
        raise FormatError(
            f"Tesseract lacks the language {language}; it has {', '.join(listing.stdout.split(':')[-1].split())}"
        )
    if run.returncode:
        complaints = run.stderr.decode(errors="replace").strip().splitlines()
        raise FormatError(f"Tesseract failed: {' '.join(complaints[-3:])}")
    return next(hocr.parse(run.stdout.decode()))
