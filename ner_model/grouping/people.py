"""Grouping people's names. The fullest names make the people, and shorter ones then join them or make their own.

A short name joins one person and never links two, so a shared surname cannot chain a family into one group.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import log, sqrt

from ner_model.grouping.aliases import stated_aliases
from ner_model.grouping.choosing import Chooser
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import GENDERS, diminutive_stem, formal_names, is_nickname, sound_alike
from ner_model.grouping.matching import could_be_one, gender_of, genders_agree, initials
from ner_model.grouping.narration import Narration
from ner_model.grouping.person_forms import Forms, person_forms
from ner_model.grouping.person_names import PersonName
from ner_model.grouping.titles import BEFORE_GIVEN_NAMES, FEMALE, MALE, OFFICES, TITLES

_MOST_CANDIDATES = 200  # for one name, so that a directory of thousands of Smiths stays quick
_RECENT = 2000  # characters
_WOMAN_BY_SURNAME = 0.1  # how likely a bare surname is to mean a woman, against a man
_WRONG_PRONOUN = 0.2
_WIVES = ("mrs", "lady")
_NOBLE = ("sir", "lord", "lady")


@dataclass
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
            if name.title and name.title.is_exclusive and (len(name.words) > 1 or len(mentions) >= total / 10)
        }

    def mentions(self, wanted: Callable[[PersonName], object] = bool) -> list[Mention]:
        return [mention for name, mentions in self.forms.items() if wanted(name) for mention in mentions]


def group_people(context: Context, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Pronouns and common noun phrases are in no group."""
    forms = person_forms(context, mentions)
    plurals = [found for name, found in forms.items() if name.is_plural]
    cast = _Cast(context, {name: found for name, found in forms.items() if not name.is_plural})
    return plurals + _with_aliases(context, cast.people())


def _with_aliases(context: Context, people: Sequence[Person]) -> list[list[Mention]]:
    groups = [person.mentions() for person in people]
    owner = {mention: at for at, group in enumerate(groups) for mention in group}
    for first, second in stated_aliases(context, sorted(owner)):
        kept, merged = owner[first], owner[second]
        if kept != merged and genders_agree(people[kept].gender, people[merged].gender):
            owner.update(dict.fromkeys(groups[merged], kept))
            groups[kept] += groups[merged]
            groups[merged] = []
    return [group for group in groups if group]


class _Cast:
    """The people found so far, who are known by their places in a list."""

    def __init__(self, context: Context, forms: Forms) -> None:
        self._context = context
        self._narration = Narration(context)
        self._forms = forms
        self._titled: Counter[str] = Counter()  # how often each surname has a title
        for name, mentions in forms.items():
            self._titled[name.words[-1]] += len(mentions) if name.title else 0
        self._people: list[Person] = []
        self._by_word_and_initial: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._by_given: dict[str, list[int]] = defaultdict(list)  # under each formal name that theirs may stand for
        self._by_surname: dict[str, list[int]] = defaultdict(list)
        self._by_office: dict[str, list[int]] = defaultdict(list)

    def people(self) -> list[Person]:
        names = sorted(self._forms, key=self._order)
        short = [name for name in names if len(name.words) == 1 and not name.epithet]
        for name in names:
            if len(name.words) > 1 or name.epithet:
                self._place_full_name(name)
        self._forget_stray_surnames()
        titled = [name for name in short if name.title]
        titled_surnames = dict.fromkeys(name for name in titled if not self._has_given_name(name))
        surnames = {*self._by_surname, *(name.words[0] for name in titled_surnames)}
        bare = [name for name in short if not name.title]
        for name in titled + bare:
            if name not in titled_surnames and name.words[0] not in surnames and name.words[0] not in OFFICES:
                self._place_given_name(name)
        for name in titled:
            if name.words[0] in surnames or name.words[0] in OFFICES:
                self._place_titled_surname(name)
        for name in bare:
            if name.words[0] in surnames or name.words[0] in OFFICES:
                self._place_bare_surname(name)
        return self._people

    def _order(self, name: PersonName) -> tuple[int, int, bool, bool, int]:
        spelled_out = sum(len(word) > 1 for word in name.words)
        return -spelled_out, -len(name.words), is_nickname(name.words[0]), not name.title, -len(self._forms[name])

    def _forget_stray_surnames(self) -> None:
        """A tagger's one "London Lydia" does not make Lydia a surname."""
        for word, holders in list(self._by_surname.items()):
            mentions = [mention for at in holders for mention in self._people[at].mentions()]
            is_titled = any(self._people[at].name.title for at in holders)
            if len(mentions) == 1 and not is_titled and word in GENDERS and self._called(word):
                del self._by_surname[word]

    def _has_given_name(self, name: PersonName) -> bool:
        """Whether the one word after its title is a given name."""
        word = name.words[0]
        title = name.title.word if name.title else ""
        if word in self._by_surname:
            return False
        is_known = bool(self._called(word))
        if title in BEFORE_GIVEN_NAMES:
            return is_known or word in GENDERS
        return title == "sir" or (
            word in GENDERS and any(self._people[at].name.words[0] == word for at in self._called(word))
        )

    def _place_full_name(self, name: PersonName) -> None:
        gender = gender_of(name, starts_with_given_name=True)
        near = (
            self._by_word_and_initial.get((name.words[-1], letter), []) for letter in sorted(initials(name.words[0]))
        )
        fitting = self._agreeing((at for found in near for at in found), gender)
        candidates = [at for at in fitting if self._may_go_by_full_name(name, at)]
        if self._place(name, gender, candidates):
            at = len(self._people) - 1
            for word in name.words:
                for letter in {letter for other in name.words for letter in initials(other)}:
                    self._by_word_and_initial[word, letter].append(at)
            self._list_given_name(at)
            if len(name.words) > 1:
                self._by_surname[name.words[-1]].append(at)

    def _may_go_by_full_name(self, name: PersonName, at: int) -> bool:
        person = self._people[at]
        if not could_be_one(name, person.name):
            return False
        if is_nickname(name.words[0]) and not name.title and not person.titles.isdisjoint(_NOBLE):
            return name.words[0] == person.name.words[0] or not self._narration.uses(self._forms[name])
        return person.gender != FEMALE or self._titles_agree(name, at)  # a man's title changes as he rises

    def _place_given_name(self, name: PersonName) -> None:
        gender = gender_of(name, starts_with_given_name=True)
        if self._place(name, gender, self._with_given_name(name, gender)):
            self._list_given_name(len(self._people) - 1)

    def _with_given_name(self, name: PersonName, gender: str) -> list[int]:
        word = name.words[0]
        fitting = [at for at in self._agreeing(self._called(word), gender) if self._may_go_by_given_name(name, at)]
        exact = [at for at in fitting if any(form.words[0] == word for form in self._people[at].forms)]
        return exact or [at for at in fitting if self._is_familiar_form(word, at)]

    def _is_familiar_form(self, given: str, at: int) -> bool:
        theirs = [form.words[0] for form in self._people[at].forms]
        return not is_nickname(given) or any(
            other in formal_names(given) or sound_alike(given, other) for other in theirs
        )

    def _may_go_by_given_name(self, name: PersonName, at: int) -> bool:
        person = self._people[at]
        mentions = self._forms[name]
        if not self._titles_agree(name, at):
            return False
        if name.title:
            return True
        if person.name.epithet and len(person.name.words) == 1:  # a king is seldom the only Charles
            return 0 < mentions[0].start - min(person.mentions()).start < _RECENT
        if not person.titles.isdisjoint(_NOBLE) and self._narration.uses(mentions):  # Kitty is not Lady Catherine
            return False
        if person.name.title and len(person.name.words) == 1 and is_nickname(person.name.words[0]):
            return is_nickname(name.words[0]) or person.name.title.word == "miss"  # nor is Mary Aunt Polly
        bare = person.mentions(lambda form: len(form.words) == 1 and not form.title)
        return not self._narration.keeps_apart(mentions, bare, habit=6)

    def _place_titled_surname(self, name: PersonName) -> None:
        gender = gender_of(name, starts_with_given_name=False)
        fitting = self._agreeing(self._by_surname.get(name.words[0], []), gender)
        candidates = [at for at in fitting if self._titles_agree(name, at) and self._may_go_by_title(name, at)]
        candidates = [at for at in candidates if self._people[at].gender == gender] or candidates
        if name.title and name.title.word in _WIVES and len(candidates) > 1:
            candidates = [at for at in candidates if name.title.word in self._people[at].titles]
        # The eldest daughter is "Miss Bennet", and her sisters are "Miss Lydia" and so on.
        younger = {
            at: len(self._people[at].mentions(lambda form: self._is_titled_given(form, name))) for at in candidates
        }
        if self._place(name, gender, candidates, lambda at: 1 / (1 + younger[at])):
            self._by_surname[name.words[0]].append(len(self._people) - 1)

    def _is_titled_given(self, form: PersonName, like: PersonName) -> bool:
        return form.title == like.title and len(form.words) == 1 and form.words != like.words

    def _may_go_by_title(self, name: PersonName, at: int) -> bool:
        """Whether "Mr. Tulliver" may be this Tulliver, rather than his father."""
        person = self._people[at]
        mentions = self._forms[name]
        title = name.title.word if name.title else ""
        if title == "miss":
            younger = person.mentions(lambda form: self._is_titled_given(form, name))
            return len(mentions) < 2 or len(younger) < max(3, len(mentions) / 10)
        by_given_name = person.mentions(lambda form: form.words[-1] != name.words[0] and not form.title)
        by_other_title = person.mentions(lambda form: form.title and (form.title != name.title or len(form.words) > 1))
        if title in _WIVES and title not in person.titles and len(person.name.words) > 1:
            # Without the title, she is more often a daughter.
            is_known_as_wife = len(mentions) >= max(3, len(person.mentions()) / 5)
            has_daughter = PersonName(name.words, TITLES["miss"]) in self._forms
            return (
                is_known_as_wife
                and not has_daughter
                and len(self._narration.narrated(by_given_name)) <= len(mentions) / 10
            )
        is_own_name = gender_of(PersonName(person.name.words), starts_with_given_name=True) == FEMALE
        if title in _WIVES and is_own_name:
            return True
        return not any(self._narration.keeps_apart(mentions, others) for others in (by_given_name, by_other_title))

    def _place_bare_surname(self, name: PersonName) -> None:
        word = name.words[0]
        by_surname = [
            at for at in self._by_surname.get(word, [])[:_MOST_CANDIDATES] if self._may_go_by_surname(name, at)
        ]
        by_given_name = self._with_given_name(name, GENDERS.get(word, "")) if word in GENDERS or not by_surname else []
        holders = self._by_office.get(OFFICES[word].word, []) if word in OFFICES else []
        by_office = [at for at in holders[:_MOST_CANDIDATES] if self._is_named_near(name, at)]
        women = {at for at in by_surname if self._people[at].gender == FEMALE}
        candidates = list(dict.fromkeys(by_surname + by_given_name + by_office))
        self._place(name, "", candidates, lambda at: _WOMAN_BY_SURNAME if at in women else 1)

    def _may_go_by_surname(self, name: PersonName, at: int) -> bool:
        person = self._people[at]
        if person.gender != FEMALE or name.words[0] in GENDERS:
            return True
        if not person.titles.isdisjoint(_WIVES) or self._is_called_he(name):
            return False
        # If "Miss Tuppence" has no relations, hers may be a given name that the list lacks.
        has_no_relations = len(self._by_surname[name.words[0]]) == 1 and name.words[0] not in OFFICES
        return len(person.name.words) > 1 or has_no_relations

    def _is_named_near(self, name: PersonName, at: int) -> bool:
        starts = {mention.start // _RECENT for mention in self._people[at].mentions()}
        near = sum(not starts.isdisjoint((m.start // _RECENT - 1, m.start // _RECENT)) for m in self._forms[name])
        return near > len(self._forms[name]) / 2

    def _is_called_he(self, name: PersonName) -> bool:
        votes = Counter(map(self._context.pronoun_gender, self._forms[name]))
        return votes[MALE] > 2 * votes[FEMALE]

    def _called(self, given: str) -> list[int]:
        found = [at for formal in sorted(formal_names(given)) for at in self._by_given.get(formal, [])]
        if not found and (stem := diminutive_stem(given)):
            found = self._by_given.get(f"{stem}-", [])
        return found

    def _list_given_name(self, at: int) -> None:
        given = self._people[at].name.words[0]
        for formal in formal_names(given):
            self._by_given[formal].append(at)
        for length in range(3, len(given)):
            self._by_given[f"{given[:length]}-"].append(at)

    def _agreeing(self, candidates: Iterable[int], gender: str) -> list[int]:
        distinct = list(dict.fromkeys(candidates))[:_MOST_CANDIDATES]
        return [at for at in distinct if genders_agree(gender, self._people[at].gender)]

    def _titles_agree(self, name: PersonName, at: int) -> bool:
        titles = self._people[at].titles
        return not name.title or not name.title.is_exclusive or not titles or name.title.word in titles

    def _place(
        self, name: PersonName, gender: str, candidates: Sequence[int], prior: Callable[[int], float] = lambda _: 1
    ) -> bool:
        """Gives each mention of the name to a candidate. If there is none, makes a person and returns true."""
        mentions = self._forms[name]
        chosen: dict[int, list[Mention]] = defaultdict(list)
        if not candidates:
            self._people.append(Person(name, gender))
            chosen[len(self._people) - 1] = mentions
        elif len(candidates) == 1:
            chosen[candidates[0]] = mentions
        else:
            weights = {at: prior(at) * self._weight(name, at) for at in candidates}
            chooser = Chooser(self._context, weights, {at: self._people[at].mentions() for at in candidates})
            for mention in mentions:
                chosen[self._best(mention, chooser)].append(mention)
        for at, found in chosen.items():
            person = self._people[at]
            person.forms[name] = found
            person.gender = person.gender or gender
            if name.title and name.title.word in OFFICES:
                self._by_office[name.title.word].append(at)
        return not candidates

    def _weight(self, name: PersonName, at: int) -> float:
        """Greater for someone often called by this word, and for one of a family that the text is about."""
        person = self._people[at]
        uses = len(person.mentions(lambda form: name.words[-1] in form.words))
        return sqrt(1 + uses) * log(10 + self._titled[person.name.words[-1]])

    def _best(self, mention: Mention, chooser: Chooser) -> int:
        pronoun = self._context.pronoun_gender(mention)
        scores = chooser.scores(mention)
        for at in scores:
            if not genders_agree(pronoun, self._people[at].gender):
                scores[at] *= _WRONG_PRONOUN
        return max(scores, key=scores.__getitem__)
