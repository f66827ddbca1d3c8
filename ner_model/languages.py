"""The language of a corpus, by which a recipe chooses its encoder."""

from collections import Counter
from collections.abc import Sequence

from more_itertools import divide

from formats.languages import SEVERAL, sure_language_of
from ner_model.texts import TokenizedText

_PARTS = 10
_MAIN_SHARE = 0.8


def language_of_texts(texts: Sequence[TokenizedText]) -> str:
    """An ISO 639-1 code, SEVERAL if no language has four fifths of the corpus, or "" if none can be told."""
    words = [word for text in texts for word in text.words]
    told = (sure_language_of([" ".join(part)]) for part in divide(_PARTS, words))
    languages = Counter(filter(None, told))  # a part that is too short, or garbled by OCR, has no vote
    if not languages:
        return sure_language_of([" ".join(words)])
    [(main, parts)] = languages.most_common(1)
    return main if parts >= _MAIN_SHARE * languages.total() else SEVERAL
