"""The people that have been found in a text so far, and giving them the mentions of another name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import log, sqrt

from ner_model.grouping.choosing import Chooser
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import GENDERS, diminutive_stem, formal_names
from ner_model.grouping.matching import genders_agree, initials
from ner_model.grouping.person_forms import Forms
from ner_model.grouping.person_names import PersonName
from ner_model.grouping.titles import OFFICES

_MOST_CANDIDATES = 200  # for one name, so that a directory of thousands of Smiths stays quick
_WRONG_PRONOUN = 0.2  # what a candidate's score is multiplied by
_SHORTEST_STEM = 3


@dataclass(eq=False)
class Person:
    name: PersonName  # the fullest
    gender: str
    forms: Forms = field(default_factory=dict)

    @property
    def titles(self) -> set[str]:
        """Those that exclude each other. One that is only now and then put before a short name is ignored."""
        total = sum(map(len, self.forms.values()))
        return {
            name.title.word
            for name, mentions in self.forms.items()
            if name.title and name.title.is_exclusive and (name.is_full or len(mentions) >= total / 10)
        }

    def mentions(self, wanted: Callable[[PersonName], object] = bool) -> list[Mention]:
        return [mention for name, mentions in self.forms.items() if wanted(name) for mention in mentions]


class Cast:
    def __init__(self, context: Context, forms: Forms) -> None:
        self.people: list[Person] = []
        self._context = context
        self._forms = forms
        self._titled_mentions: Counter[str] = Counter()  # by surname
        for name, mentions in forms.items():
            self._titled_mentions[name.words[-1]] += len(mentions) if name.title else 0
        self._by_word_and_initial: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._by_formal_name: dict[str, list[Person]] = defaultdict(list)
        self._by_stem: dict[str, list[Person]] = defaultdict(list)
        self._by_surname: dict[str, list[Person]] = defaultdict(list)
        self._by_office: dict[str, list[Person]] = defaultdict(list)

    def with_name_like(self, name: PersonName) -> list[Person]:
        """Those who have its last word and its first letter."""
        lists = [self._by_word_and_initial[name.words[-1], letter] for letter in sorted(initials(name.words[0]))]
        return _first_distinct(*lists)

    def with_given_name(self, given: str) -> list[Person]:
        """In any of its formal and familiar forms."""
        found = _first_distinct(*(self._by_formal_name[formal] for formal in sorted(formal_names(given))))
        return found or _first_distinct(self._by_stem[diminutive_stem(given)])

    def with_surname(self, surname: str) -> list[Person]:
        return _first_distinct(self._by_surname[surname])

    def with_office(self, word: str) -> list[Person]:
        return _first_distinct(self._by_office[OFFICES[word].word]) if word in OFFICES else []

    def add(self, name: PersonName, gender: str, *, has_given_name: bool, has_surname: bool) -> None:
        person = Person(name, gender)
        self.people.append(person)
        self._give(person, name, gender, self._forms[name])
        if has_surname:
            self._by_surname[name.words[-1]].append(person)
        if not has_given_name:
            return
        given = name.words[0]
        for formal in formal_names(given):
            self._by_formal_name[formal].append(person)
        for length in range(_SHORTEST_STEM, len(given)):
            self._by_stem[given[:length]].append(person)
        for letter in set().union(*map(initials, name.words)):
            for word in name.words:
                self._by_word_and_initial[word, letter].append(person)

    def forget_stray_surnames(self) -> None:
        """A tagger's one "London Lydia" does not make Lydia a surname."""
        for word, holders in self._by_surname.items():
            is_stray = len(holders) == 1 and len(holders[0].mentions()) == 1 and not holders[0].name.title
            if is_stray and word in GENDERS and self.with_given_name(word):
                holders.clear()

    def share_out(self, name: PersonName, gender: str, priors: Mapping[Person, float]) -> None:
        """Gives each mention of the name to one of the candidates, of whom there is at least one."""
        if len(priors) == 1:
            self._give(next(iter(priors)), name, gender, self._forms[name])
            return
        weights = {person: prior * self._weight(person, name) for person, prior in priors.items()}
        chooser = Chooser(self._context, weights, {person: person.mentions() for person in priors})
        chosen = defaultdict(list)
        for mention in self._forms[name]:
            chosen[self._best(mention, chooser)].append(mention)
        for person, mentions in chosen.items():
            self._give(person, name, gender, mentions)

    def _give(self, person: Person, name: PersonName, gender: str, mentions: list[Mention]) -> None:
        person.forms[name] = mentions
        person.gender = person.gender or gender
        if name.title_word in OFFICES:
            self._by_office[name.title_word].append(person)

    def _weight(self, person: Person, name: PersonName) -> float:
        """Greater for someone often called by this word, and for one of a family that the text is about."""
        uses = len(person.mentions(lambda form: name.words[-1] in form.words))
        return sqrt(1 + uses) * log(10 + self._titled_mentions[person.name.words[-1]])

    def _best(self, mention: Mention, chooser: Chooser[Person]) -> Person:
        pronoun = self._context.pronoun_gender(mention)
        scores = chooser.scores(mention)
        for person in scores:
            if not genders_agree(pronoun, person.gender):
                scores[person] *= _WRONG_PRONOUN
        return max(scores, key=scores.__getitem__)


def _first_distinct(*lists: list[Person]) -> list[Person]:
    return list(dict.fromkeys(person for people in lists for person in people[:_MOST_CANDIDATES]))
