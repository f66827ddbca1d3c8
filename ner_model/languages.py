"""The language of a corpus, by which a recipe chooses its encoder."""

from collections import Counter
from collections.abc import Sequence

from more_itertools import divide

from formats.languages import SEVERAL, language_of
from ner_model.texts import TokenizedText

_PARTS = 10
_MAIN_SHARE = 0.8


def language_of_texts(texts: Sequence[TokenizedText]) -> str:
    """An ISO 639-1 code, SEVERAL if no language has four fifths of the corpus, or "" if it is too short to tell."""
    words = [word for text in texts for word in text.words]
    languages = Counter(language_of([" ".join(part)]) for part in divide(_PARTS, words))
    if "" in languages:
        return language_of([" ".join(words)])
    [(main, parts)] = languages.most_common(1)
    return main if parts >= _MAIN_SHARE * _PARTS else SEVERAL
