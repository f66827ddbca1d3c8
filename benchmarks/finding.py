"""The speed of `find_poetry`, against only parsing the same files. It takes a folder of DjVu XML."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_PARSE = "import sys, pathlib, lxml.etree\nfor file in pathlib.Path(sys.argv[1]).iterdir(): lxml.etree.parse(file)"
_TRIES = 3


def run(*arguments: str) -> tuple[float, float]:
    """The seconds of a whole process, start-up included, and its peak memory in MB."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main(books: Path, scratch: Path) -> None:
    many = scratch / "books"
    many.mkdir()
    for copy in range(5):
        for file in books.iterdir():
            (many / f"{copy}{file.name}").write_bytes(file.read_bytes())
    for name, folder in (("the books", books), ("five copies of them", many)):
        find = ("-m", "labeling_site", "find_poetry", str(folder), "--out", str(scratch / "out.jsonl"), "--workers")
        turns = [(run("-c", _PARSE, str(folder)), run(*find, "1"), run(*find, "2")) for _ in range(_TRIES)]
        (parse, _), (one, memory), (two, _) = map(min, zip(*turns, strict=True))
        print(f"{name}: {one:.2f} s, {one / parse:.2f} times the parse; {memory:.0f} MB; ", end="")
        print(f"two workers {one / two:.2f} times as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
