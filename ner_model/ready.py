"""A tagger that someone else has trained: any Hugging Face token-classification model."""

from collections.abc import Iterable, Iterator, Sequence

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
        pieces = self._tokenizer(words, is_split_into_words=True, truncation=True, max_length=512, return_tensors="pt")
        probabilities, tags = self._model(**pieces.to(self._model.device)).logits[0].softmax(-1).max(-1)
        read = [(OUTSIDE, 0.0)] * len(words)
        for word, tag, probability in reversed(
            list(zip(pieces.word_ids(), tags.tolist(), probabilities.tolist(), strict=True))
        ):
            if word is not None:
                read[word] = self._tags[tag], probability
        return read
