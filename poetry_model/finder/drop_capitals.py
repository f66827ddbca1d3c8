"""A poem's first word, which is often printed as a large initial and small capitals, and then misread.

The book's own words are the dictionary. Where they do not settle what the word was, it is left as the OCR has it.
"""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from poetry_model.finder.phrases import WORD, Vocabulary, is_in_capitals

_FIRST_WORDS = re.compile(r"(\W*)([^\W\d_]+)(?: ([^\W\d_]+))?")
_INITIAL_A_LINE_DOWN = re.compile(r"([B-HJ-NP-Z]) (?=[A-Z])")
_REMAINS_OF_INITIAL = re.compile(r"^(?:\S{0,2}[\^*\\|/_\u25a0\u2022]\S{0,2}|[B-HJ-NP-Z]) (?=[A-Z])")
_SMALL_CAPITALS = re.compile(r"(['\u2019][A-Z]+\b)?((?:[ ,-]+[A-Z]+\b(?:['\u2019][A-Z]+\b)?)*)")
_MISREADINGS = {
    "u": ["h"],
    "x": ["h"],
    "p": ["d"],
    "c": ["g"],
    "r": ["f", "t", "e"],
    "uh": ["h"],
    "hu": ["h"],
    "ua": ["h"],
    "ur": ["h"],
}
_CLEAR_LEAD = 6  # times as frequent as any other reading


def mend_opening(texts: Sequence[str], vocabulary: Vocabulary, has_room_for_initial: bool) -> list[str]:
    """Mend a poem's first two lines. OCR sets an initial apart from its word, loses it, or puts it a line down."""
    first, *rest = texts
    match = _FIRST_WORDS.match(first)
    if not match or is_in_capitals(first):
        return list(texts)
    opening, word, second = match.groups()
    tail = first[match.end(2) :]
    fallen = _INITIAL_A_LINE_DOWN.match(rest[0]) if rest else None
    if second and _is_initial_of(word, second, vocabulary):
        word += second
        tail = first[match.end() :]
    elif word.isupper() and fallen and vocabulary.count(fallen[1] + word):
        word = fallen[1] + word
    elif word.isupper() and (has_room_for_initial or (len(word) > 1 and not vocabulary.count(word))):
        restored = _with_lost_initial(word, vocabulary)
        if restored is None and has_room_for_initial:
            return list(texts)
        word = restored or word
    if word in {"A", "I", "O"} and second and tail.startswith(f" {second}") and not second.istitle():
        mended = _recased(_as_known_word(second, vocabulary), vocabulary)
        tail = f" {mended}{_in_ordinary_case(first[match.end() :], vocabulary)}" if mended != second else tail
    elif sum(map(str.isupper, word)) > 1:
        tail = _in_ordinary_case(tail, vocabulary)
        rest = [_REMAINS_OF_INITIAL.sub("", text) for text in rest]
    if not word.islower():
        word = _as_known_word(word, vocabulary).capitalize()
    return [opening + word + tail, *rest]


def _is_initial_of(initial: str, rest: str, vocabulary: Vocabulary) -> bool:
    if len(initial) > 1 or not initial.isupper():
        return False
    whole = vocabulary.count(initial + rest)
    if initial in "AIO":  # words in themselves
        return rest.isupper() and whole > vocabulary.count(rest)
    # "T" may be a misread "I", so the rest must not be a word that could follow that.
    return whole > 0 or vocabulary.count(rest) <= (1 if rest.islower() else 0)


def _with_lost_initial(word: str, vocabulary: Vocabulary) -> str | None:
    readings = sorted([word, *(initial + word for initial in ascii_uppercase)], key=vocabulary.count)
    runner_up, best = map(vocabulary.count, readings[-2:])
    return readings[-1] if best > _CLEAR_LEAD * runner_up else None


def _as_known_word(word: str, vocabulary: Vocabulary) -> str:
    """Tesseract reads small capitals as the small letters that look most like them: "Tue" for "The"."""
    if vocabulary.is_common_word(word):
        return word
    known = {reading for reading in _other_readings(word.lower()) if vocabulary.as_printed[reading] > 1}
    if len(known) != 1 or vocabulary.count(min(known)) <= vocabulary.count(word):
        return word
    return known.pop()


def _other_readings(word: str) -> Iterator[str]:
    for misread, letters in _MISREADINGS.items():
        for match in re.finditer(f"(?<=.){misread}", word):
            yield from (word[: match.start()] + letter + word[match.end() :] for letter in letters)


def _recased(word: str, vocabulary: Vocabulary) -> str:
    if word.islower():
        return word
    is_name = vocabulary.as_printed[word.capitalize()] > vocabulary.as_printed[word.lower()]
    return word.capitalize() if is_name or word in {"I", "O"} else word.lower()


def _in_ordinary_case(tail: str, vocabulary: Vocabulary) -> str:
    """The rest of a first line, whose next few words may be in small capitals too."""
    run = _SMALL_CAPITALS.match(tail)
    if not run:
        return tail
    ending, words = run.groups("")
    return ending.lower() + WORD.sub(lambda word: _recased(word[0], vocabulary), words) + tail[run.end() :]
