"""The distinct forms of people's names in a text, each with its mentions.

The text's other names help to read each one: they show what is a misreading, an adjective or a family.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import GENDERS
from ner_model.grouping.misreadings import corrections, full_name_corrections
from ner_model.grouping.person_names import PersonName, is_description, read_name
from ner_model.grouping.titles import KIN, TITLES
from ner_model.grouping.words import ARTICLE, PRONOUNS, Word, words_of

Forms = dict[PersonName, list[Mention]]


def person_forms(context: Context, mentions: Sequence[Mention]) -> Forms:
    """Mentions that are no names are left out."""
    words = {mention: words_of(context.text[mention.start : mention.end]) for mention in mentions}
    name_words = _name_words(context, words.values())
    read = {mention: read_name(context, mention, _repaired(found, name_words)) for mention, found in words.items()}
    names = _without_common_words(context, {mention: name for mention, name in read.items() if name})
    corrected = corrections(Counter(word for name in names.values() for word in name.words))
    spelled = {mention: tuple(corrected.get(word, word) for word in name.words) for mention, name in names.items()}
    full_names = full_name_corrections(Counter(each for each in spelled.values() if len(each) > 1))
    forms: Forms = defaultdict(list)
    for mention, name in names.items():
        forms[name._replace(words=full_names.get(spelled[mention], spelled[mention]))].append(mention)
    return _with_families(forms)


def _name_words(context: Context, spans: Iterable[Sequence[Word]]) -> set[str]:
    """The words that belong to a name even where they have no capital."""
    surplus: Counter[str] = Counter()
    for words in spans:
        for word in words:
            surplus[word.key] += 1 if word.is_capitalised or not context.has_capitals else -1
    return {key for key, count in surplus.items() if count >= 0 and key.isalpha() and not is_description(key)} - {
        "and",
        *TITLES,
    }


def _repaired(words: Sequence[Word], name_words: set[str]) -> Sequence[Word]:
    """Joins the halves of "Eliza beth", and gives "mr. bennet" its capital."""
    if not words or words[0].key in PRONOUNS or words[0].key in (ARTICLE, "a", "an"):
        return words
    repaired: list[Word] = []
    for word in words:
        if not word.is_capitalised and repaired and repaired[-1].key + word.key in name_words:
            repaired[-1] = Word(repaired[-1].key + word.key, True)
        else:
            repaired.append(word._replace(is_capitalised=True) if word.key in name_words else word)
    return repaired


def _without_common_words(context: Context, names: Mapping[Mention, PersonName]) -> dict[Mention, PersonName]:
    """Drops a first word, such as "People" or "Cheerful", that owes its capital to the start of a sentence."""
    proven: set[str] = set()
    for mention, name in names.items():
        is_first = not name.title and _is_first_word(context, mention, name) and context.starts_sentence(mention)
        proven.update(name.words[1:] if is_first else name.words)
    kept = {}
    for mention, name in names.items():
        first = name.words[0]
        is_doubtful = first not in proven and first not in GENDERS and len(first) > 1 and not name.is_plural
        is_common = (
            is_doubtful and context.has_capitals and (first in KIN or _starts_with_common_word(context, mention))
        )
        if not is_common:
            kept[mention] = name
        elif len(name.words) > 1:
            kept[mention] = name._replace(words=name.words[1:])
    return kept


def _starts_with_common_word(context: Context, mention: Mention) -> bool:
    first = context.text[mention.start : mention.end].split()[0]
    last_piece = first.rsplit("-", 1)[-1].lower()
    return last_piece in context.lower_case_words or is_description(last_piece) or first.count("-") > 1


def _is_first_word(context: Context, mention: Mention, name: PersonName) -> bool:
    first = words_of(context.text[mention.start : mention.end])[0]
    return first.is_capitalised and first.key == name.words[0]


def _with_families(forms: Forms) -> Forms:
    """Reads "the Bennets" and "the Lucases" as the plurals of surnames that the text has."""
    surnames = {name.words[-1] for name in forms if name.title or len(name.words) > 1 or name.is_plural}
    singulars = {name.words[-1] for name in forms if not name.has_article and (name.title or len(name.words) > 1)}
    merged: Forms = defaultdict(list)
    for name, mentions in forms.items():
        last = name.words[-1]
        stems = (last.removesuffix("es"), last.removesuffix("s"))
        stem = next((stem for stem in stems if stem != last and stem in surnames), "")
        if stem and last not in singulars:
            epithet = "sisters" if name.title == TITLES["miss"] else ""
            merged[PersonName((*name.words[:-1], stem), epithet=epithet, is_plural=True)] += mentions
        else:
            merged[name._replace(has_article=False)] += mentions
    return {name: sorted(mentions) for name, mentions in merged.items()}
