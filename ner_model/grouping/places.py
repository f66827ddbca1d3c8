"""Grouping the names of places, organisations and whatever else is not a person."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ner_model.grouping.choosing import Chooser
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.misreadings import LONG_WORD, corrections
from ner_model.grouping.words import ARTICLE, POSSESSIVE, PRONOUNS, Word, word_set, words_of

Name = tuple[str, ...]

_ABBREVIATIONS = {"saint": "st", "mt": "mount", "ft": "fort", "co": "company", "univ": "university"}
_COMPASS = word_set("north south east west northern southern eastern western upper lower central")
_KINDS_BEFORE_OF = word_set("city town village parish district county state province kingdom island isle")
_JOINING_WORDS = word_set("of in at from with to for by on near")
# The words that a short form leaves out. "Street" is not among them, for "Oxford Street" is not "Oxford".
_KINDS = word_set(
    """park hall house abbey manor castle lodge grange court place cottage farm inn hotel tavern river ocean sea
    mountains college university school hospital company society club inc ltd corporation"""
)
_KINDS_IN_FRONT = frozenset({"river", "mount", "hotel"})
_SMALL_WORDS = frozenset({ARTICLE, "of", "and", "for"})


def group_places(context: Context, mentions: Sequence[Mention], labels: Mapping[int, str]) -> list[list[Mention]]:
    """`labels` are by the mentions' numbers. Common noun phrases are in no group."""
    forms = _forms(context, mentions)
    longer: dict[Name, list[Name]] = defaultdict(list)
    for name in forms:
        for short in _short_forms(name):
            longer[short].append(name)
    groups: dict[Name, list[Mention]] = {}
    form_labels = {name: {labels[mention.number] for mention in found} for name, found in forms.items()}
    for name in sorted(forms, key=lambda name: -len("".join(name))):
        is_initials = all(len(word) == 1 for word in name)
        keys = [name, ("".join(name),)] if is_initials else [name]
        # The town of Tipton is not the house called Tipton Grange, and their labels say so.
        candidates = [
            other for key in keys for other in longer[key] if other in groups and form_labels[name] & form_labels[other]
        ]
        if not candidates:
            groups[name] = list(forms[name])
            continue
        chooser = Chooser(context, {other: len(forms[other]) for other in candidates}, forms)
        for mention in forms[name]:
            scores = chooser.scores(mention)
            groups[max(scores, key=scores.__getitem__)].append(mention)
    return list(groups.values())


def _forms(context: Context, mentions: Sequence[Mention]) -> dict[Name, list[Mention]]:
    words = {mention: words_of(context.text[mention.start : mention.end]) for mention in mentions}
    names = {mention: name for mention in mentions if (name := _read_name(context, mention, words[mention]))}
    # "Iceland" is no misreading of "Ireland".
    corrected = corrections(Counter(word for name in names.values() for word in name), shortest_slip=LONG_WORD)
    names = {mention: tuple(corrected.get(word, word) for word in name) for mention, name in names.items()}
    by_letters: dict[str, Name] = {}  # "Wall-street" is "Wall Street"
    forms: dict[Name, list[Mention]] = defaultdict(list)
    for mention, name in names.items():
        forms[by_letters.setdefault("".join(name), name)].append(mention)
    for mention, found in words.items():  # a name that has lost its capitals
        letters = "".join(word.key for word in found)
        if mention not in names and letters in by_letters and letters not in _KINDS and letters not in PRONOUNS:
            forms[by_letters[letters]].append(mention)
    return forms


def _read_name(context: Context, mention: Mention, words: Sequence[Word]) -> Name:
    """Empty for a pronoun, a number or a common noun phrase."""
    keys = [word.key for word in words]
    if context.has_capitals and not any(word.is_capitalised and not word.key[0].isdigit() for word in words):
        return ()
    if len(keys) == 1 and len(keys[0]) > 1 and context.text[mention.start : mention.end].isupper():  # "US", "WHO"
        return (keys[0],)
    if not context.has_capitals:
        words = [word._replace(is_capitalised=keys[0] != ARTICLE) for word in words]
    start = next((at for at, word in enumerate(words) if _starts_name(word)), None)
    if start is None:
        return ()
    before = keys[:start]
    if not _JOINING_WORDS.isdisjoint(before) and not (
        before[-1] == "of" and before[-2:-1] and before[-2] in _KINDS_BEFORE_OF
    ):
        return ()
    if POSSESSIVE in keys[start:-1] and not words[-1].is_capitalised:  # "Darcy's house"
        return ()
    has_one_capital = not any(word.is_capitalised for word in words[1:])
    if start == 0 and has_one_capital and context.has_capitals and _is_common_word(context, mention, keys[0]):
        return ()
    if before and before[-1] in _COMPASS:
        start -= 1
    name = [_ABBREVIATIONS.get(key, key) for key in keys[start:] if key not in (",", POSSESSIVE)]
    if name[-1] == "st":
        name[-1] = "street"
    return tuple(name[2:] if len(name) > 2 and name[0] in _KINDS_BEFORE_OF and name[1] == "of" else name)


def _starts_name(word: Word) -> bool:
    is_initial = word.has_stop and len(word.key) == 1
    is_determiner = word.key in PRONOUNS or word.key in (ARTICLE, "a", "an")
    return word.is_capitalised and (is_initial or not is_determiner)


def _is_common_word(context: Context, mention: Mention, key: str) -> bool:
    return context.starts_sentence(mention) and key in context.lower_case_words


def _short_forms(name: Name) -> list[Name]:
    shorts: list[Name] = []
    if len(name) > 1 and name[-1] in _KINDS:
        shorts += [name[:-1], name[-1:]]
    if len(name) == 2 and name[1] in ("mountains", "islands"):
        shorts.append((name[0] + "s",))
    if len(name) > 1 and name[0] in _KINDS_IN_FRONT:
        shorts.append(name[1:])
    letters = "".join(word[0] for word in name if word not in _SMALL_WORDS)
    if len(letters) > 1 and len("".join(name)) > len(letters):
        shorts.append((letters,))
    return shorts
