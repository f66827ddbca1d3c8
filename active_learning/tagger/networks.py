"""Storing and loading a tagger's network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from active_learning.models import EntityModel
from api_base.refusals import Refusal
from corpus.storage import on_disk
from formats.errors import FormatError
from ner_model.hardware import use_threads
from ner_model.hub import NotFetched
from ner_model.network import Network
from ner_model.ready import ReadyTagger
from ner_model.tagging import for_tagging

if "OMP_NUM_THREADS" not in os.environ:  # half the cores are left for the web server
    use_threads(max(1, (os.cpu_count() or 1) // 2))


def store_network(network: Network, name: str) -> str:
    with TemporaryDirectory() as scratch:
        network.save(Path(scratch, "model"))
        with Path(shutil.make_archive(f"{scratch}/packed", "zip", Path(scratch, "model"))).open("rb") as file:
            return default_storage.save(name, File(file))


def load_network(model: EntityModel) -> Network:
    with on_disk(model.file) as path:
        return Network.load(path)


@lru_cache(2)
def _tagging_network(model: EntityModel, created_at: object) -> Network:
    return for_tagging(load_network(model))


def tagging_network(model: EntityModel) -> Network:
    """Cached. The key includes the time of training, since a restored database may give its id to another model."""
    return _tagging_network(model, model.created_at)


@contextmanager
def refusing_without_encoder() -> Iterator[None]:
    """Turn a failed download into a refusal. A weaker model is never trained in place of the chosen one."""
    try:
        yield
    except NotFetched as error:
        raise Refusal(
            f"The encoder {error.file} could not be downloaded. Try again when the server can reach Hugging Face, "
            "or choose the thesis's model, which is far weaker but needs no download."
        ) from error


def fetch_ready_tagger(name: str) -> ReadyTagger:
    try:
        return ReadyTagger(name)
    except FormatError as error:
        raise Refusal(f"{error}.") from error


cached_ready_tagger = lru_cache(1)(fetch_ready_tagger)
