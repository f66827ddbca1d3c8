"""The `scansion` command. Imports are made late, so that `--help` and `find_poetry` start without Django."""
# ruff: noqa: PLC0415

import os
import sys

from labeling_site.exits import run_plainly

_WORKER_NICENESS = 10  # so that the web server gets the processor first


def main() -> None:
    run_plainly(_run)


def _run() -> int:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        from labeling_site.command_list import usage

        print(usage())
        return 0
    if sys.argv[1] == "find_poetry":
        # Each worker process keeps to one core. NumPy reads these as it is imported.
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        from cli import find_poetry

        return find_poetry.main(sys.argv[2:])
    if sys.argv[1] == "worker":
        os.nice(_WORKER_NICENESS)  # before NumPy starts its threads, which would keep the old priority

    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "labeling_site.settings"
    execute_from_command_line(["scansion", *sys.argv[1:]])
    return 0


if __name__ == "__main__":
    main()
