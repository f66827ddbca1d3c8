"""Reading a query in the languages of an index. A few words are too little to tell a language from by themselves."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from formats.languages import ENGLISH
from formats.search_terms import term_of, words_of
from retrieval.ranking.index import Index

_STOP_WORD_RATE = 0.005  # about how often a stop word is used
_UNSEEN_RATE = 1e-7  # of a word that no book in the language has


@dataclass(frozen=True)
class QueryReading:
    terms: dict[bytes, float]  # the weightiest first
    unsearched: list[str]  # the stop words

    @property
    def has_only_stop_words(self) -> bool:
        return bool(self.unsearched) and not self.terms


def read_query(text: str, index: Index, sizes: Mapping[str, float]) -> QueryReading:
    """`sizes` has the number of words in each language.

    The language that explains the query best decides which words are stop words. Each other word is sought in every
    language, weighted by how common it is there, so that an English word quoted in a German book does not come first.
    """
    words = words_of(text)
    languages = sorted(sizes, key=lambda language: (-sizes[language], language)) or [ENGLISH]
    rates = {language: _rates(words, language, index, sizes.get(language, 0)) for language in languages}
    likeliest = languages[0]
    if len(words) > 1:  # or English "war" would be taken for the commoner German stop word
        likeliest = max(languages, key=lambda language: sum(math.log(rates[language][word]) for word in words))
    weights: Counter[bytes] = Counter()
    unsearched = []
    for word in words:
        if not term_of(word, likeliest):
            unsearched.append(word)
            continue
        by_term = {term: rates[language][word] for language in languages if (term := term_of(word, language))}
        highest = max(by_term.values())
        weights.update({term: rate / highest for term, rate in by_term.items()})
    return QueryReading(dict(weights.most_common()), list(dict.fromkeys(unsearched)))


def _rates(words: list[str], language: str, index: Index, size: float) -> dict[str, float]:
    """Each word's share of the words in that language."""
    terms = [term_of(word, language) for word in words]
    _, uses = index.frequencies(terms)
    return {
        word: max(count / max(1.0, size), _UNSEEN_RATE) if term else _STOP_WORD_RATE
        for word, term, count in zip(words, terms, uses.tolist(), strict=True)
    }
