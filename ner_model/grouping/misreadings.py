"""Finding the words of names that OCR misread, from the words that it read rightly in the same text."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ner_model.grouping.given_names import GENDERS

_LOOKALIKES = (("rn", "m"), ("cl", "d"), ("vv", "w"), ("ii", "n"), ("li", "h"))
_LOOKALIKE_LETTERS = str.maketrans("1i|!cubf05", "llllenhsos")
_VOWELS = frozenset("aeiouy")
_SHORTEST = 4
LONG_WORD = 8
_MOST_COMPARED = 200
_TIMES_COMMONER = 5  # than a word with one wrong letter, where the two letters don't look alike


def corrections(counts: Counter[str], shortest_slip: int = 5) -> dict[str, str]:
    """For each word that seems to be a misreading, the commoner word that was printed.

    In words shorter than `shortest_slip`, only letters that look alike are taken for each other.
    """
    corrected = {}
    by_shape: dict[str, str] = {}
    by_initial: dict[str, list[str]] = defaultdict(list)
    for word in sorted(counts, key=lambda word: (not word.isalpha(), word not in GENDERS, -counts[word])):
        if len(word) < _SHORTEST or sum(map(str.isalpha, word)) <= len(word) / 2:  # "14th" is no "15th"
            continue
        shapes = _shapes(word)
        printed = next((by_shape[shape] for shape in shapes if shape in by_shape), None)
        near = _near(word, by_initial[word[0]], edits=1)
        printed = printed or next((other for other in near if _is_slip(word, other, counts, shortest_slip)), None)
        if printed and word not in GENDERS:
            corrected[word] = printed
            continue
        by_initial[word[0]].append(word)
        for shape in shapes:
            by_shape.setdefault(shape, word)
    return corrected


def full_name_corrections(counts: Counter[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Where the rest of two names is the same, a word may be further from the one that was printed."""
    corrected = {}
    known: dict[tuple[str, ...], list[str]] = defaultdict(list)  # by the rest of the name
    for name in sorted(counts, key=lambda name: (name[0] not in GENDERS, -counts[name])):
        rests = {at: (*name[:at], "", *name[at + 1 :]) for at in range(len(name))}
        for at, rest in rests.items():
            near = _near(name[at], known[rest][:_MOST_COMPARED], edits=2 if at == 0 else 1)
            if printed := next((other for other in near if _is_slip_in_name(name[at], other)), None):
                corrected[name] = (*name[:at], printed, *name[at + 1 :])
        if name not in corrected:
            for at, rest in rests.items():
                known[rest].append(name[at])
    return corrected


def _is_slip_in_name(word: str, other: str) -> bool:
    if word in GENDERS or len(word) != len(other) or len(word) <= _SHORTEST or _differ_by_vowel(word, other):
        return False
    if Levenshtein.distance(word, other) > 1:
        return other in GENDERS and len(word) > 5 and (word[0], word[-1]) == (other[0], other[-1])
    return other in GENDERS or word[0] == other[0]


def _shapes(word: str) -> tuple[str, str]:
    """Words that OCR confuses share a shape. Capitals are confused less, so "Ball" and "Hall" do not."""
    initial = word[0].translate(str.maketrans("0158", "oisb"))
    rest = word[1:]
    merged = rest
    for letters, lookalike in _LOOKALIKES:
        merged = merged.replace(letters, lookalike)
    return initial + rest.translate(_LOOKALIKE_LETTERS), initial + merged.translate(_LOOKALIKE_LETTERS)


def _near(word: str, known: Sequence[str], edits: int) -> list[str]:
    return [other for other, _, _ in process.extract(word, known, scorer=Levenshtein.distance, score_cutoff=edits)]


def _is_slip(word: str, other: str, counts: Counter[str], shortest_slip: int) -> bool:
    """For two words that differ by one letter, which is no lookalike."""
    shorter, longer = sorted((word, other), key=len)
    if not word.isalpha():
        return True
    if longer.startswith(shorter):  # "Roberts" and "Louisa" are other names, but "Bennett" is not
        return len(shorter) > _SHORTEST and longer[-1] == longer[-2] != "s"
    if _differ_by_vowel(word, other):
        return False
    if len(shorter) >= LONG_WORD and word[-1] == other[-1]:
        return True
    return len(shorter) >= shortest_slip and counts[other] >= _TIMES_COMMONER * counts[word]


def _differ_by_vowel(word: str, other: str) -> bool:
    """As "Barton" and "Burton" do. Such words are more often two names than one."""
    changed = set(Counter(word) - Counter(other)) | set(Counter(other) - Counter(word))
    return len(changed) == 2 and changed <= _VOWELS
