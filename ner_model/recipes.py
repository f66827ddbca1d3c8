"""What a model is made of, and how it is trained. No PyTorch, so that the web process can name the choices."""

from dataclasses import dataclass, replace
from math import ceil

THESIS_PARTS = ("characters", "vectors", "handcrafted", "position", "generalization", "class-weights", "ent")


@dataclass(frozen=True)
class Recipe:
    encoder: str = ""  # a Hugging Face name or a folder; with none, it is the model of Foley's thesis
    frozen_layers: int = 0  # how many of the encoder's lowest layers are not trained
    vectors: str = ""  # a GloVe-format file for the thesis's model, which otherwise learns its own
    without: tuple[str, ...] = ()  # the THESIS_PARTS that an ablation leaves out
    width: int = 160  # of the LSTM, in each direction
    epochs: int = 4
    least_steps: int = 300  # a small corpus gets more epochs to reach this, up to MOST_EPOCHS
    words_per_step: int = 300
    encoder_rate: float = 1.5e-4
    rate: float = 2e-3
    seed: int = 0

    def warm(self) -> "Recipe":
        """The shorter recipe for a warm start from an earlier model."""
        return replace(self, epochs=ceil(self.epochs / 2), least_steps=self.least_steps // 2)


MOST_EPOCHS = 40
RECIPES = {
    "default": Recipe("intfloat/e5-small-v2", frozen_layers=2),
    "fast": Recipe("sentence-transformers/all-MiniLM-L6-v2", epochs=6),
    "large": Recipe("FacebookAI/roberta-base", frozen_layers=6, epochs=3, encoder_rate=8e-5, rate=1.5e-3),
    "thesis": Recipe(width=96, epochs=12, words_per_step=600, rate=4e-3),
}
