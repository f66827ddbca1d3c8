"""A whole entity model, and the folder that it is saved in."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

from formats.errors import FormatError, errors_naming
from formats.vectors import read_vectors
from formats.zips import unpack_zip
from ner_model.heads import Head
from ner_model.readers.base import BiLSTM, Reader, Rows
from ner_model.readers.encoder import EncoderReader
from ner_model.readers.thesis import ThesisReader
from ner_model.recipes import Recipe
from ner_model.texts import Scheme

FORMAT_VERSION = 2
DESCRIPTION = "model.json"
_WEIGHTS = "weights.safetensors"


class Network(nn.Module):
    """A reader gives each word a vector, a BiLSTM adds its context, and a head scores the spans.

    The names of the attributes, here and in every layer, are keys in saved models. They must not change.
    """

    def __init__(self, recipe: Recipe, reader: Reader, scheme: Scheme) -> None:
        super().__init__()
        self.recipe = recipe
        self.reader = reader
        self.width = 2 * recipe.width
        self.context = BiLSTM(reader.width, recipe.width)
        self.dense = nn.Linear(reader.width + self.width, self.width)
        self.head = Head(scheme, self.width)
        self.card: dict[str, Any] = {}  # what it learned from, and how it scored

    @classmethod
    def new(cls, recipe: Recipe, scheme: Scheme, words: Sequence[str]) -> "Network":
        if recipe.encoder:
            return cls(recipe, EncoderReader.fetch(recipe), scheme)
        vectors = read_vectors(Path(recipe.vectors), {word.lower() for word in words}) if recipe.vectors else ()
        return cls(recipe, ThesisReader(recipe.without, *vectors), scheme)

    def forward(self, rows: Rows, starts: Sequence[int]) -> Tensor:
        """Return a state for each word, for a head to score."""
        words = dropout(self.reader(rows, starts), 0.15, self.training)
        context = self.context(words, torch.tensor([len(row) for row in rows], device=words.device))
        return dropout(gelu(self.dense(torch.cat([words, context], -1))), 0.15, self.training)

    def save(self, folder: Path) -> None:
        """Write all that the model needs. The description goes last, so that a half-written model does not load."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / DESCRIPTION).unlink(missing_ok=True)
        self.reader.save(folder)
        weights = {name: tensor.half().cpu() for name, tensor in self.state_dict().items()}
        (folder / _WEIGHTS).write_bytes(save(weights))
        description = {"format": FORMAT_VERSION, "recipe": asdict(self.recipe), "scheme": asdict(self.head.scheme)}
        (folder / DESCRIPTION).write_text(json.dumps(description | {"card": self.card}, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Network":
        """Load a model from its folder, or from a ZIP of the folder."""
        with errors_naming(str(path)), TemporaryDirectory() as scratch:
            folder = path
            if zipfile.is_zipfile(path):
                folder = Path(scratch)
                unpack_zip(path, folder)
            if not (folder / DESCRIPTION).is_file():
                raise FormatError(f"it is not an entity model, which has a {DESCRIPTION}")
            try:
                return cls._from_folder(folder, json.loads((folder / DESCRIPTION).read_text(encoding="utf-8")))
            except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
                raise FormatError(f"the model is damaged ({str(error).strip().splitlines()[0][:120]})") from error

    @classmethod
    def _from_folder(cls, folder: Path, description: dict[str, Any]) -> "Network":
        if description["format"] > FORMAT_VERSION:
            raise FormatError(f"the model is of format {description['format']}, which needs a later Scansion")
        saved = description["recipe"]  # only the fields that shape the network are needed
        recipe = Recipe(
            saved["encoder"],
            spaced_as_in_print=description["format"] > 1 and saved["spaced_as_in_print"],
            without=tuple(saved["without"]),
            width=saved["width"],
        )
        reader = (
            EncoderReader.without_weights(folder, recipe)
            if recipe.encoder
            else ThesisReader.without_weights(folder, recipe.without)
        )
        network = cls(recipe, reader, Scheme(**description["scheme"]))
        network.load_state_dict(load_file(folder / _WEIGHTS))
        network.card = description["card"]
        return network.eval()
