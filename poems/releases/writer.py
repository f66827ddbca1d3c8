"""Writing a release's files, all from one moment, and packing them."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.utils import timezone

from annotations.releases.packing import files_in, pack
from api_base.consistent_reads import consistent_read
from api_base.refusals import Refusal
from jobs.progress import ProgressCallback
from poems.export.corpus import PoetryCorpus
from poems.export.files import EXPORTS, write_file
from poems.export.texts import write_texts
from poems.releases.data_card import data_card
from poems.releases.manifest import Manifest, describe_corpus

NO_POEMS = "No poem passes these filters, so there is nothing to release."
_WRITERS: dict[str, Callable[[PoetryCorpus, Path], None]] = {
    **{name: partial(write_file, export) for name, export in EXPORTS.items() if name != "poems.zip"},
    "texts": write_texts,
}
_STEPS = len(_WRITERS) + 1  # the last is packing


def write_release(corpus: PoetryCorpus, target: Path, on_progress: ProgressCallback) -> Manifest:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with consistent_read():
            if not corpus.poems.exists():
                raise Refusal(NO_POEMS)
            manifest = describe_corpus(corpus)
            for step, (name, write) in enumerate(_WRITERS.items()):
                report = partial(_report, on_progress, step, name)
                report(0)
                write(replace(corpus, on_book=report), folder / name)
        (folder / "manifest.json").write_bytes(json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n")
        (folder / "README.md").write_bytes(data_card(manifest).encode() + b"\n")
        on_progress(len(_WRITERS) / _STEPS, "Packing the files")
        pack(target, files_in(folder), timezone.now().date())
    return manifest


def _report(on_progress: ProgressCallback, step: int, name: str, share_of_step: float) -> None:
    on_progress((step + share_of_step) / _STEPS, f"Writing {name}")
