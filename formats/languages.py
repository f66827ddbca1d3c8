"""Which language a text is in, and the codes and names of languages."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

ENGLISH = "en"
FEWEST_WORDS = 20
_SURE_FROM = 0.9
SEVERAL = "mul"  # ISO 639-2's code for a mix of languages
_PASSAGE_WORDS = 60
_MOST_PASSAGES = 60
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]+")  # noqa: RUF001
_LATIN = regex.compile(r"\p{Latin}")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{2}")


def language_of(texts: Iterable[str]) -> str:
    """The ISO 639-1 code of the language that most of the text is in, or "" if there is too little to tell.

    Passages from all over the text vote, so that a preface or the quotations in another language do not decide.
    The first call takes a second and 120 MB, so it is for workers and commands, not for the web process.
    """
    return _vote(texts, least_probability=0)


def sure_language_of(texts: Iterable[str]) -> str:
    """Like `language_of`, but also "" if most passages are no language in particular, as in very bad OCR."""
    return _vote(texts, _SURE_FROM)


def _vote(texts: Iterable[str], least_probability: float) -> str:
    words = _in_main_script(_WORD.findall(_even_sample(list(texts))))
    unspaced = sum(len(_UNSPACED.findall(word)) for word in words)
    if len(words) + unspaced < FEWEST_WORDS:
        return ""
    votes: Counter[str] = Counter()
    for start in range(0, len(words), _PASSAGE_WORDS):
        passage = words[start : start + _PASSAGE_WORDS]
        language, probability = _identifier().classify(" ".join(passage))
        votes[language if probability >= least_probability else ""] += len(passage)
    return votes.most_common(1)[0][0]


def language_name(code: str) -> str:
    """The English name, such as "German" for `de`. A code that is not known comes back as it is."""
    import iso639  # noqa: PLC0415  (its tables take a moment to read)

    if code == SEVERAL:
        return "several languages"
    try:
        name = iso639.Language.from_part1(code).name
    except iso639.LanguageNotFoundError:
        return code
    return name.split(" (")[0]  # as in "Modern Greek (1453-)"


def language_code(given: str) -> str:
    """The ISO 639-1 code for `de`, `ger`, `de-AT` or `German`. It is "" for several languages, or an unknown one."""
    if not (name := regex.sub(r"(?<=^\w{2,3})[-_][\w-]+$", "", given.strip())):
        return ""
    import iso639  # noqa: PLC0415

    try:
        return iso639.Language.match(name.lower(), strict_case=False).part1 or ""
    except iso639.LanguageNotFoundError:
        return ""


def _even_sample(texts: list[str]) -> str:
    whole = "\n".join(texts)
    length = 8 * _PASSAGE_WORDS  # in characters
    if len(whole) <= length * _MOST_PASSAGES:
        return whole
    step = len(whole) // _MOST_PASSAGES
    return "\n".join(whole[start : start + length] for start in range(0, step * _MOST_PASSAGES, step))


def _in_main_script(words: list[str]) -> list[str]:
    """A few words of Greek would outweigh a whole sentence in Latin letters, which many languages share."""
    latin = [word for word in words if _LATIN.match(word)]
    others = [word for word in words if not _LATIN.match(word)]
    return max(latin, others, key=lambda script: sum(map(len, script)))


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # noqa: PLC0415  (only where a language is told)

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
