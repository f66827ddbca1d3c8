"""Loading pretrained models by Hugging Face name or folder. Their code is never run, and no pickle is opened."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers as _transformers

from formats.errors import FormatError

# Without this, transformers sends the name of a model that has no safetensors to a conversion service.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

transformers: Any = _transformers  # its loaders are not typed
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
NO_CODE = {"trust_remote_code": False}
WEIGHTS = NO_CODE | {"dtype": torch.float32, "use_safetensors": True}


class NotFetched(FormatError):
    """The model is not on this machine, and could not be downloaded."""


@contextmanager
def fetching(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().split("\n")[0][:160]
        raise NotFetched(f"it cannot be downloaded, and is not a model's folder ({cause})", file=name) from error
