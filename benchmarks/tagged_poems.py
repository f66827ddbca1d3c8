"""mAP of the learned combination, with tags as held-out queries: python -m benchmarks.tagged_poems POEMS.csv

It learns from the file as Search does, and prints what Search then says of it.
"""

import sys
from pathlib import Path

from benchmarks.scratch_site import scratch_site


def main(path: Path) -> None:
    from retrieval.resources.tables import learn_from_tagged_poems  # noqa: PLC0415 - Django must be set up first

    print(learn_from_tagged_poems(path.read_text(encoding="utf-8"), None, lambda _: None).summary)


if __name__ == "__main__":
    with scratch_site():
        main(Path(sys.argv[1]))
