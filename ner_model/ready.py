"""Models that someone else has trained: any Hugging Face model for token classification or text classification."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from formats.annotated.documents import OUTSIDE
from formats.annotated.tags import TAG, chunks
from formats.errors import FormatError
from ner_model.hardware import best_device
from ner_model.hub import NO_CODE, WEIGHTS, fetching, transformers
from ner_model.tagged_texts import TaggedText
from ner_model.texts import NEWLINE, Scheme, TokenizedText, TokenSpan
from ner_model.windows import windows

_LONGEST_WORD = 30
_MOST_PIECES = 512


def is_classifier(name: str) -> bool:
    """Whether the model labels a text as a whole."""
    with fetching(name):
        config = transformers.AutoConfig.from_pretrained(name, **NO_CODE)
    return any(kind.endswith("ForSequenceClassification") for kind in config.architectures or ())


def _most_pieces(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", 0)
    return int(min(_MOST_PIECES, tokenizer.model_max_length, positions if positions > 0 else _MOST_PIECES))


class ReadyTagger:
    def __init__(self, name: str) -> None:
        with fetching(name):
            config = transformers.AutoConfig.from_pretrained(name, **NO_CODE)
            if not any(kind.endswith("ForTokenClassification") for kind in config.architectures or ()):
                raise FormatError("it is not a token-classification model", file=name)
            self._model = transformers.AutoModelForTokenClassification.from_pretrained(name, **WEIGHTS)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **NO_CODE)
        self._model.to(best_device()).eval()
        self._tags = [tag if TAG.fullmatch(tag) else f"I-{tag}" for _, tag in sorted(config.id2label.items())]
        self.scheme = Scheme(sorted({tag[2:] for tag in self._tags if tag != OUTSIDE}))

    def tag(self, texts: Iterable[TokenizedText]) -> Iterator[TaggedText]:
        """The windows' tags are joined before they become spans, so that no span is cut where two windows meet."""
        for text in texts:
            places = [at for at, word in enumerate(text.words) if word != NEWLINE]
            tagged: list[tuple[str, float]] = []
            for window in windows(len(places)):
                read = self._read([text.words[at][:_LONGEST_WORD] for at in places[window.start : window.end]])
                tagged += [read[at - window.start] for at in window.kept]
            probabilities = {
                TokenSpan(places[first], places[last], label): min(
                    probability for _, probability in tagged[first : last + 1]
                )
                for first, last, label in chunks([tag for tag, _ in tagged])
            }
            yield TaggedText(text, self.scheme, probabilities, threshold=0)

    @torch.inference_mode()
    def _read(self, words: Sequence[str]) -> list[tuple[str, float]]:
        """Return each word's tag and its probability, which are those of the word's first piece."""
        most = _most_pieces(self._model, self._tokenizer)
        pieces = self._tokenizer(words, is_split_into_words=True, truncation=True, max_length=most, return_tensors="pt")
        if pieces["input_ids"].shape[1] == most and len(words) > 1:  # Greek or poor OCR may take a piece a letter
            middle = len(words) // 2
            return self._read(words[:middle]) + self._read(words[middle:])
        probabilities, tags = self._model(**pieces.to(self._model.device)).logits[0].softmax(-1).max(-1)
        read = [(OUTSIDE, 0.0)] * len(words)
        for word, tag, probability in reversed(
            list(zip(pieces.word_ids(), tags.tolist(), probabilities.tolist(), strict=True))
        ):
            if word is not None:
                read[word] = self._tags[tag], probability
        return read


class ReadyClassifier:
    def __init__(self, name: str) -> None:
        with fetching(name):
            self._model = transformers.AutoModelForSequenceClassification.from_pretrained(name, **WEIGHTS)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **NO_CODE)
        config = self._model.config
        if config.num_labels < 2 or config.problem_type == "regression":
            raise FormatError("it gives a text a number, not a label", file=name)
        self._model.to(best_device()).eval()
        self._labels_are_exclusive = config.problem_type != "multi_label_classification"
        self.labels: list[str] = [label for _, label in sorted(config.id2label.items())]

    @torch.inference_mode()
    def classify(self, text: str) -> tuple[str, float] | None:
        """The likeliest label, and its probability. A long text is read in parts, which are weighed by their length."""
        if not text.strip():
            return None
        most = _most_pieces(self._model, self._tokenizer)
        parts = self._tokenizer(text, truncation=True, max_length=most, return_overflowing_tokens=True)["input_ids"]
        weighed = [len(part) * self._probabilities(part) for part in parts]
        probabilities = torch.stack(weighed).sum(0) / sum(map(len, parts))
        best = int(probabilities.argmax())
        probability = min(1.0, float(probabilities[best]))
        return (self.labels[best], probability) if self._labels_are_exclusive or probability >= 0.5 else None

    def _probabilities(self, pieces: list[int]) -> torch.Tensor:
        logits: torch.Tensor = self._model(input_ids=torch.tensor([pieces], device=self._model.device)).logits[0]
        return logits.softmax(-1) if self._labels_are_exclusive else logits.sigmoid()
