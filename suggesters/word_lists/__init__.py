"""Lists of words, names and patterns, each with a label."""

from suggesters.word_lists.entries import Entry
from suggesters.word_lists.matching import WordList
from suggesters.word_lists.reading import read_word_list

__all__ = ["Entry", "WordList", "read_word_list"]
