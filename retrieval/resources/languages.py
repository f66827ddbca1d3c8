"""The language in which a file for a ranker is read."""

from collections import Counter
from collections.abc import Collection, Iterable

from formats.languages import ENGLISH, language_name, sure_language_of


def language_among(languages: Collection[str], texts: Iterable[str]) -> str:
    """`languages` has that of each book. Texts that are clearly in none of them, nor in English, get the commonest."""
    books = Counter(languages)
    if books.keys() <= {ENGLISH}:
        return ENGLISH
    found = sure_language_of(texts)
    return found if found in books or found == ENGLISH else books.most_common(1)[0][0]


def language_note(language: str) -> str:
    """To follow a summary of the file."""
    return "" if language == ENGLISH else f" It was read as {language_name(language)}."
