"""Tables that release 0.1.0 stored. It gave every word an English stem, and did not keep the uploaded file."""

from collections.abc import Collection
from itertools import product

import numpy as np
from scipy import sparse

from formats.languages import ENGLISH
from formats.search_terms import term_of
from formats.stemming import stems_of
from retrieval.ranking.base import TermTable
from retrieval.ranking.segments import TERM

# What the English stemmer most often takes from the words of other languages.
_ENDINGS = ("", "e", "s", "es", "er", "ers", "ent", "ents", "ement", "ant", "ion", "ation", "al", "ale", "ance", "ence")


def also_in(languages: Collection[str], table: TermTable) -> TermTable:
    """The table with terms for these languages too. Each gets the mean weights of the stems that stood for it."""
    rows_by_term = {term: {row} for row, term in enumerate(table.terms.tolist())}
    for (row, word), language in product(_possible_words(table), languages):
        if term := term_of(word, language):
            rows_by_term.setdefault(term, set()).add(row)
    terms = sorted(rows_by_term)
    cells = [
        (1 / len(rows_by_term[term]), new_row, old_row)
        for new_row, term in enumerate(terms)
        for old_row in rows_by_term[term]
    ]
    shares, new_rows, old_rows = zip(*cells, strict=True)
    means = sparse.csr_array((shares, (new_rows, old_rows)), (len(terms), len(table.terms)))
    return TermTable(table.names, np.array(terms, TERM), means @ table.weights)


def _possible_words(table: TermTable) -> list[tuple[int, str]]:
    """The words that each row's stem may have come from."""
    found = []
    for row, term in enumerate(table.terms.tolist()):
        stem = term.decode(errors="ignore")  # a long one may have been cut inside a letter
        words = [stem + ending for ending in _ENDINGS]
        found += [(row, word) for word, its in zip(words, stems_of(words, ENGLISH), strict=True) if its == stem]
    return found
