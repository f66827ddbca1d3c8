"""The sentence model: copying it into storage, and loading it from there."""

import uuid
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from api_base.refusals import Refusal
from corpus.storage import local_path
from retrieval.models import InstalledEncoder

if TYPE_CHECKING:
    from retrieval.ranking.encoder import Encoder


def install_encoder(name: str) -> None:
    """Copy the model into storage from a folder, or from Hugging Face, after checking that it runs."""
    from huggingface_hub import hf_hub_download  # noqa: PLC0415 - only a worker needs these

    from retrieval.ranking.encoder import FILES, Encoder  # noqa: PLC0415

    try:
        paths = [Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file)) for file in FILES]
        Encoder(*paths).encode("A trial")
    except Exception as error:  # the hub, ONNX Runtime and the tokenizer each have errors of their own
        cause = str(error).strip().partition("\n")[0][:160]
        raise Refusal(f"{name} is neither a model that can be downloaded nor a model's folder ({cause}).") from error
    folder = f"encoders/{uuid.uuid4().hex}"
    for file, path in zip(FILES, paths, strict=True):
        with path.open("rb") as content:
            default_storage.save(f"{folder}/{file}", File(content))
    InstalledEncoder.objects.get_or_create(name=name, defaults={"folder": folder})


def installed_encoder() -> InstalledEncoder | None:
    return InstalledEncoder.objects.filter(name=settings.SEARCH_MODEL).first()


@lru_cache(maxsize=1)
def load_encoder(folder: str) -> "Encoder":
    from retrieval.ranking.encoder import FILES, Encoder  # noqa: PLC0415 - large, and most requests need none

    return Encoder(*(local_path(f"{folder}/{name}") for name in FILES))
