"""The words by which differences between spans are put into patterns, in each language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import regex
from more_itertools import map_reduce

from formats.languages import ENGLISH, sure_language_of
from formats.mentions import is_pronoun
from formats.stemming import stop_words
from measures.aligned_texts import AlignedText

_LONG_ENOUGH = 1000  # tokens in a document whose own language is told; a shorter one may be mostly quotation
_OF_ADDRESS = "madame?|monsieur|mademoiselle|mme|mlle|herr|frau|don"  # novels use these in any language

# No library lists titles, so these are our own.
_HONORIFICS = {
    ENGLISH: "mr|mrs|ms|miss|misses|messrs|mister|master|mistress|sir|dame|lord|lady|dr|doctor|prof(essor)?"
    "|rev(erend)?|st|saint|capt(ain)?|col(onel)?|gen(eral)?|major|lieutenant|sergeant|admiral|judge|president|squire"
    "|father|aunt|uncle|king|queen|prince(ss)?|duke|duchess|count(ess)?|baron(ess)?",
    "de": "herrn|hrn?|fräulein|frl|dr|do[ck]tor|prof(essor)?|pfarrer|pastor|st|sankt|hauptmann|oberst|general|major"
    "|leutnant|meister|vater|mutter|tante|onkel|(kaiser|könig|herzog|fürst|baron)(in|s)?|prinz(en|essin)?|graf(en)?"
    "|gräfin|freiherrn?",
    "es": "sr|sra|srta|señor(a|ita)?|d|doña|dr|doctora?|fray|sor|san|sant[oa]|padre|tí[oa]|capitán|coronel|general"
    "|rey|reina|príncipe|princesa|duque(sa)?|conde(sa)?|marqués|marquesa|barón",
    "fr": "m|mm|messieurs|mgr|monseigneur|maître|dr|docteur|professeur|abbé|père|mère|oncle|tante|ste?|sainte?"
    "|capitaine|colonel|général|lieutenant|roi|reine|empereur|prince(sse)?|duc(hesse)?|(vi)?comte(sse)?|marquise?"
    "|baron(ne)?|chevalier",
    "it": "sig|signor(e|a|ina)?|donna|dott(or|ore|oressa)?|prof(essore?)?|padre|fra|suor|san(t|to|ta)?|zi[oa]|capitano"
    "|colonnello|generale|re|regina|principe(ssa)?|duca|duchessa|conte(ssa)?|marches[ea]|barone(ssa)?",
    "nl": "heer|dhr|mijnheer|meneer|mevr(ouw)?|(me)?juffrouw|mr|dr|dokter|prof(essor)?|ds|dominee|st|sint|oom|tante"
    "|kapitein|kolonel|generaal|koning(in)?|prins(es)?|hertog(in)?|graaf|gravin|baron(es)?|jonkheer",
    "pt": "sr|sra|senhora?|d|dom|dona|dr|doutora?|padre|frei|são|sant[oa]|ti[oa]|capitão|coronel|general|rei|rainha"
    "|príncipe|princesa|duque(sa)?|conde(ssa)?|marquês|marquesa|barão",
}
_ENGLISH_DETERMINERS = regex.compile("the|an?|my|thy|his|her|its|our|your|their|th(is|at|[eo]se)")


@dataclass(frozen=True)
class WordLists:
    """Each test takes case-folded words, but for `stands_for_a_name`. The texts are the names of patterns."""

    is_honorific: Callable[[str], object]
    leads_a_name: Callable[[str], object]
    stands_for_a_name: Callable[[str], object]
    leading_words: str
    pronouns: str
    names: str


@cache
def word_lists(language: str) -> WordLists:
    """Outside English, a library's stop words stand in for both articles and pronouns."""
    is_honorific = regex.compile("|".join(filter(None, [_HONORIFICS.get(language), _OF_ADDRESS]))).fullmatch
    if language == ENGLISH:
        return WordLists(
            is_honorific=is_honorific,
            leads_a_name=_ENGLISH_DETERMINERS.fullmatch,
            stands_for_a_name=lambda words: is_pronoun(words.lower()) and words != "US",
            leading_words="An article or determiner in front",
            pronouns="Pronouns",
            names="Names",
        )
    small_words = stop_words(language)
    return WordLists(
        is_honorific=is_honorific,
        leads_a_name=lambda word: word in small_words and not is_honorific(word),
        stands_for_a_name=lambda words: words.casefold() in small_words and not is_honorific(words.casefold()),
        leading_words="An article or other stop word in front",
        pronouns="Pronouns and other stop words",
        names="Names and nouns" if language == "de" else "Names",  # German gives both a capital
    )


def word_lists_by_document(texts: Sequence[AlignedText]) -> dict[str, WordLists]:
    """A short document is taken to be in the language of them all, and a text of no clear language to be English."""
    overall = sure_language_of(each.text for each in texts) or ENGLISH
    documents = map_reduce(texts, lambda each: each.document)
    lists = {}
    for name, its_texts in documents.items():
        is_long = len(documents) > 1 and sum(len(each.tokens) for each in its_texts) >= _LONG_ENOUGH
        own = sure_language_of(each.text for each in its_texts) if is_long else ""
        lists[name] = word_lists(own or overall)
    return lists
