"""What a model is made of, and how it is trained. No PyTorch, so that the web process can name the choices."""

from dataclasses import dataclass, replace
from math import ceil

from formats.languages import ENGLISH

THESIS_PARTS = ("characters", "vectors", "handcrafted", "position", "generalization", "class-weights", "ent")


@dataclass(frozen=True)
class Recipe:
    encoder: str = ""  # a Hugging Face name or a folder; with none, it is the model of Foley's thesis
    multilingual_encoder: str = ""  # takes the encoder's place if the texts are not in English
    layers: int | None = None  # how many of the encoder's lowest layers are kept; by default all
    frozen_layers: int = 0  # how many of those are not trained; half at most
    spaced_as_in_print: bool = True  # otherwise the encoder reads a space before every token, even a comma
    vectors: str = ""  # a GloVe-format file for the thesis's model, which otherwise learns its own
    without: tuple[str, ...] = ()  # the THESIS_PARTS that an ablation leaves out
    width: int = 160  # of the LSTM, in each direction
    epochs: int = 4
    least_steps: int = 300  # a small corpus gets more epochs to reach this, up to most_epochs
    most_epochs: int = 40
    plain_epochs: int | None = None  # in later epochs the passages are varied; by default they never are
    misread_share: float = 0.03  # of the words in a varied passage
    words_per_step: int = 300
    encoder_rate: float = 1.5e-4
    rate: float = 2e-3
    seed: int = 0

    def warm(self) -> "Recipe":
        """The shorter recipe for a warm start from an earlier model."""
        return replace(self, epochs=ceil(self.epochs / 2), least_steps=self.least_steps // 2)

    def with_encoder(self, name: str) -> "Recipe":
        """An encoder that someone names is used whole, whatever the language."""
        return replace(self, encoder=name, multilingual_encoder="", layers=None)

    def for_language(self, language: str) -> "Recipe":
        """The language is an ISO 639-1 code. If it is unknown, the texts count as English."""
        is_english = language in (ENGLISH, "")
        encoder = self.encoder if is_english else self.multilingual_encoder or self.encoder
        return replace(self, encoder=encoder, multilingual_encoder="")


_ROBERTA = "FacebookAI/roberta-base"
_MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
RECIPES = {
    "default": Recipe(
        _ROBERTA,
        _MULTILINGUAL_BERT,
        layers=9,
        frozen_layers=4,
        epochs=2,
        least_steps=450,
        most_epochs=14,
        plain_epochs=2,
        encoder_rate=1e-4,
    ),
    "fast": Recipe(
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        layers=6,
        epochs=6,
    ),
    "large": Recipe(_ROBERTA, _MULTILINGUAL_BERT, frozen_layers=6, epochs=3, encoder_rate=8e-5, rate=1.5e-3),
    "thesis": Recipe(width=96, epochs=12, words_per_step=600, rate=4e-3),
}
