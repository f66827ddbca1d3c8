"""Whether a person may go by a name that fits, given the customs of naming and what the text calls them otherwise."""

from collections import Counter

from ner_model.grouping.cast import Person
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import GENDERS, formal_names, is_nickname, sound_alike
from ner_model.grouping.matching import could_be_one
from ner_model.grouping.narration import Narration
from ner_model.grouping.person_forms import Forms
from ner_model.grouping.person_names import PersonName
from ner_model.grouping.titles import FEMALE, MALE, TITLES

WIVES = frozenset({"mrs", "lady"})
_NOBLE = frozenset({"sir", "lord", "lady"})
_ROYAL = frozenset({"king", "queen", "emperor", "empress", "pope"})
_RECENT = 2000  # characters
_NICKNAME_HABIT = 6  # letters and thoughts bring nicknames into narration, so it takes more to tell two people


class Customs:
    def __init__(self, context: Context, forms: Forms) -> None:
        self._context = context
        self._forms = forms
        self._narration = Narration(context)

    def allow_full_name(self, name: PersonName, person: Person) -> bool:
        if not could_be_one(name, person.name):
            return False
        is_familiar = is_nickname(name.words[0]) and name.words[0] != person.name.words[0] and not name.title
        if is_familiar and person.titles & _NOBLE:  # Tom Bertram is not Sir Thomas Bertram
            return not self._narration.uses(self._forms[name])
        return person.gender != FEMALE or _titles_agree(name, person)  # a man's title changes as he rises

    def allow_given_name(self, name: PersonName, person: Person) -> bool:
        given = name.words[0]
        mentions = self._forms[name]
        if not _titles_agree(name, person) or not _is_form_of(given, person):
            return False
        if name.title:  # King Arthur is not Arthur Hallam
            return name.title_word not in _ROYAL or name.title_word in person.titles or not person.name.is_full
        if person.name.is_numbered and not person.name.is_full:  # a king is seldom the only Charles
            return 0 < mentions[0].start - min(person.mentions()).start < _RECENT
        if person.titles & _NOBLE and self._narration.uses(mentions):  # Kitty is not Lady Catherine
            return False
        has_only_nickname = not person.name.is_full and is_nickname(person.name.words[0])
        if has_only_nickname and person.name.title and person.name.title_word != "miss":  # nor is Mary Aunt Polly
            return is_nickname(given)
        bare = person.mentions(lambda form: not form.is_full and not form.title)
        return not self._narration.keeps_apart(mentions, bare, _NICKNAME_HABIT)

    def allow_titled_surname(self, name: PersonName, person: Person) -> bool:
        """Whether "Mr. Tulliver" may be this Tulliver, rather than his father."""
        mentions = self._forms[name]
        if not _titles_agree(name, person):
            return False
        if name.title_word == "miss":
            return len(mentions) < 2 or times_called_younger(name, person) < max(3, len(mentions) / 10)
        by_given_name = person.mentions(lambda form: form.words[-1] != name.words[0] and not form.title)
        if name.title_word in WIVES and person.name.is_full and name.title_word not in person.titles:
            return self._is_known_as_wife(name, person, by_given_name)
        if name.title_word in WIVES and GENDERS.get(person.name.words[0]) == FEMALE:
            return True
        by_other_title = person.mentions(lambda form: form.title and (form.title != name.title or form.is_full))
        usual = [names for names in (by_given_name, by_other_title) if len(names) >= len(person.mentions()) / 6]
        return not any(self._narration.keeps_apart(mentions, names) for names in usual)

    def _is_known_as_wife(self, name: PersonName, person: Person, by_given_name: list[Mention]) -> bool:
        """A woman whose full name never has "Mrs." before it is more often a daughter."""
        uses = len(self._forms[name])
        if uses < max(3, len(person.mentions()) / 5) or PersonName(name.words, TITLES["miss"]) in self._forms:
            return False
        return len(self._narration.narrated(by_given_name)) <= uses / 10

    def allow_bare_surname(self, name: PersonName, person: Person, has_relations: bool) -> bool:
        gender_as_given_name = GENDERS.get(name.words[0])
        if person.gender != FEMALE:  # Rose is not Mr. Rose, unless the pronouns say so
            return gender_as_given_name != FEMALE or self._is_called_he(name)
        if person.titles & WIVES or self._is_called_he(name):
            return False
        # If "Miss Tuppence" has no relations, hers may be a given name that the list lacks.
        return person.name.is_full or gender_as_given_name == FEMALE or not (has_relations or name.words[0] in TITLES)

    def allow_office(self, name: PersonName, person: Person) -> bool:
        """Someone is "the Colonel" only if he is named near most of its mentions."""
        stretches = {mention.start // _RECENT for mention in person.mentions()}
        stretches |= {stretch + 1 for stretch in stretches}
        mentions = self._forms[name]
        return sum(mention.start // _RECENT in stretches for mention in mentions) > len(mentions) / 2

    def _is_called_he(self, name: PersonName) -> bool:
        votes = Counter(map(self._context.pronoun_gender, self._forms[name]))
        return votes[MALE] > 2 * votes[FEMALE]


def times_called_younger(name: PersonName, person: Person) -> int:
    """The eldest daughter is "Miss Bennet", and her sisters are "Miss Lydia" and so on. Sons are called likewise."""
    return len(person.mentions(lambda form: form.title == name.title and not form.is_full and form != name))


def _titles_agree(name: PersonName, person: Person) -> bool:
    return not name.title or not name.title.is_exclusive or not person.titles or name.title_word in person.titles


def _is_form_of(given: str, person: Person) -> bool:
    theirs = [form.words[0] for form in person.forms]
    return not is_nickname(given) or any(other in formal_names(given) or sound_alike(given, other) for other in theirs)
