"""The time of importing books, against only parsing their XML. It takes a folder of DjVu XML."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import call_command
from lxml import etree

from benchmarks.scratch_site import scratch_site


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def measure_import(folder: Path) -> None:
    call_command("migrate", verbosity=0)
    parsing = sum(timed(partial(etree.parse, path))[0] for path in folder.glob("*.xml"))
    importing, _ = timed(lambda: call_command("import_books", str(folder), collection="Books"))
    print(f"import: {importing:.1f} s, {importing / parsing:.1f} times a bare parse")


if __name__ == "__main__":
    with scratch_site():
        measure_import(Path(sys.argv[1]))
