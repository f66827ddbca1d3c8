"""The language in which a file for a ranker is read."""

from collections.abc import Collection, Iterable

from formats.languages import ENGLISH, language_name, sure_language_of


def language_among(languages: Collection[str], texts: Iterable[str]) -> str:
    """English, unless the texts are clearly in another of the collection's languages."""
    found = sure_language_of(texts) if set(languages) - {ENGLISH} else ENGLISH
    return found if found in languages else ENGLISH


def language_note(language: str) -> str:
    """To follow a summary of the file."""
    return "" if language == ENGLISH else f" It was read as {language_name(language)}."
