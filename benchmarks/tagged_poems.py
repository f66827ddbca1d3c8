"""mAP of the learned combination, with tags as held-out queries: python -m benchmarks.tagged_poems POEMS.csv

It adds the file to a scratch collection, as Search does, and prints what Search then says of it.
"""

import sys
from pathlib import Path

from benchmarks.scratch_site import scratch_site


def main(path: Path) -> None:
    from api_base.commands import prepare_data_folder  # noqa: PLC0415 - Django must be set up first
    from corpus.models import Collection  # noqa: PLC0415
    from retrieval.search.aids import keep_tagged_poems  # noqa: PLC0415

    prepare_data_folder()
    collection = Collection.objects.create(name="Poems")
    text = path.read_text(encoding="utf-8")
    print(keep_tagged_poems(collection.pk, path.name, text, None, lambda _: None).summary)


if __name__ == "__main__":
    with scratch_site():
        main(Path(sys.argv[1]))
