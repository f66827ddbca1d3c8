"""Finding the words of names that OCR misread, from the words that it read rightly in the same text."""

from collections import Counter, defaultdict

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ner_model.grouping.given_names import GENDERS

_LOOKALIKES = (("rn", "m"), ("cl", "d"), ("vv", "w"), ("ii", "n"), ("li", "h"))
_LOOKALIKE_LETTERS = str.maketrans("1i|!cubf05", "llllenhsos")
_VOWELS = frozenset("aeiouy")
_SHORTEST = 4
_TIMES_COMMONER = 5  # than a word with one wrong letter, where the two letters don't look alike


def corrections(counts: Counter[str]) -> dict[str, str]:
    """For each word that seems to be a misreading, the commoner word that was printed."""
    corrected = {}
    by_shape: dict[str, str] = {}
    by_initial: dict[str, list[str]] = defaultdict(list)
    for word in sorted(counts, key=lambda word: (not word.isalpha(), word not in GENDERS, -counts[word])):
        if len(word) < _SHORTEST or sum(map(str.isalpha, word)) < len(word) / 2:
            continue
        shapes = _shapes(word)
        printed = next((by_shape[shape] for shape in shapes if shape in by_shape), None)
        printed = printed or _one_edit_away(word, by_initial[word[0]], counts)
        if printed and word not in GENDERS:
            corrected[word] = printed
            continue
        by_initial[word[0]].append(word)
        for shape in shapes:
            by_shape.setdefault(shape, word)
    return corrected


def _shapes(word: str) -> tuple[str, str]:
    """Words that OCR confuses share a shape. Capitals are confused less, so "Ball" and "Hall" do not."""
    initial = word[0].translate(str.maketrans("0158", "oisb"))
    rest = word[1:]
    merged = rest
    for letters, lookalike in _LOOKALIKES:
        merged = merged.replace(letters, lookalike)
    return initial + rest.translate(_LOOKALIKE_LETTERS), initial + merged.translate(_LOOKALIKE_LETTERS)


def _one_edit_away(word: str, known: list[str], counts: Counter[str]) -> str | None:
    near = process.extract(word, known, scorer=Levenshtein.distance, score_cutoff=1)
    return next((other for other, _, _ in near if _is_slip(word, other, counts)), None)


def _is_slip(word: str, other: str, counts: Counter[str]) -> bool:
    if not word.isalpha():
        return True
    shorter, longer = sorted((word, other), key=len)
    if longer.startswith(shorter):  # "Roberts" and "Louisa" are other names, but "Bennett" is not
        return len(shorter) > _SHORTEST and longer[-1] == longer[-2] != "s"
    if len(longer) >= 8:
        return word[-1] == other[-1] or counts[other] >= _TIMES_COMMONER * counts[word]
    changed = set((Counter(word) - Counter(other)) + (Counter(other) - Counter(word)))
    if len(changed) == 2 and changed <= _VOWELS:  # "Barton" and "Burton"
        return False
    return len(shorter) > _SHORTEST and counts[other] >= _TIMES_COMMONER * counts[word]
