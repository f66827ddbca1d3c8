"""Grouping people's names. The fullest names make the people, and shorter ones then join them or make their own.

A short name joins one person and never links two, so a shared surname cannot chain a family into one group.
"""

from collections.abc import Iterable, Sequence

from ner_model.grouping.aliases import stated_aliases
from ner_model.grouping.cast import Cast, Person
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.customs import WIVES, Customs, times_called_younger
from ner_model.grouping.given_names import GENDERS, is_nickname
from ner_model.grouping.matching import gender_of, genders_agree
from ner_model.grouping.person_forms import Forms, person_forms
from ner_model.grouping.person_names import PersonName
from ner_model.grouping.titles import BEFORE_GIVEN_NAMES, FEMALE, OFFICES

_WOMAN_BY_SURNAME = 0.1  # how likely a bare surname is to mean a woman, against a man


def group_people(context: Context, mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Pronouns and common noun phrases are in no group."""
    forms = person_forms(context, mentions)
    plurals = [found for name, found in forms.items() if name.is_plural]
    singulars = {name: found for name, found in forms.items() if not name.is_plural}
    return plurals + _with_aliases(context, _people(context, singulars))


def _people(context: Context, forms: Forms) -> list[Person]:
    cast = Cast(context, forms)
    customs = Customs(context, forms)
    names = sorted(forms, key=lambda name: (*_fullest_first(name), -len(forms[name])))
    for name in names:
        if name.is_full or name.epithet:
            _place_full_name(name, cast, customs)
    cast.forget_stray_surnames()
    short = [name for name in names if not name.is_full and not name.epithet]
    titled = [name for name in short if name.title]
    bare = [name for name in short if not name.title]
    surnames = {name.words[0] for name in short if _is_surname(name, cast)}
    for name in titled + bare:
        if name.words[0] not in surnames:
            _place_given_name(name, cast, customs)
    for name in titled:
        if name.words[0] in surnames:
            _place_titled_surname(name, cast, customs)
    for name in bare:
        if name.words[0] in surnames:
            _place_bare_surname(name, cast, customs)
    return cast.people


def _fullest_first(name: PersonName) -> tuple[int, int, bool, bool]:
    spelled_out = sum(len(word) > 1 for word in name.words)
    return -spelled_out, -len(name.words), is_nickname(name.words[0]), not name.title


def _is_surname(name: PersonName, cast: Cast) -> bool:
    """For a name of one word. An office, as in "the Colonel", is placed as a surname is."""
    word = name.words[0]
    if cast.with_surname(word) or word in OFFICES:
        return True
    if not name.title or name.title_word == "sir":
        return False
    namesakes = cast.with_given_name(word)
    if name.title_word in BEFORE_GIVEN_NAMES:
        return not namesakes and word not in GENDERS
    return word not in GENDERS or all(person.name.words[0] != word for person in namesakes)


def _place_full_name(name: PersonName, cast: Cast, customs: Customs) -> None:
    gender = gender_of(name, starts_with_given_name=True)
    candidates = [each for each in _of(gender, cast.with_name_like(name)) if customs.allow_full_name(name, each)]
    if candidates:
        cast.share_out(name, gender, dict.fromkeys(candidates, 1))
    else:
        cast.add(name, gender, has_given_name=True, has_surname=name.is_full)


def _place_given_name(name: PersonName, cast: Cast, customs: Customs) -> None:
    gender = gender_of(name, starts_with_given_name=True)
    if candidates := _going_by_given_name(name, cast, customs):
        cast.share_out(name, gender, dict.fromkeys(candidates, 1))
    else:
        cast.add(name, gender, has_given_name=True, has_surname=False)


def _going_by_given_name(name: PersonName, cast: Cast, customs: Customs) -> list[Person]:
    """Those who have this very name come before those who have another form of it."""
    given = name.words[0]
    namesakes = _of(gender_of(name, starts_with_given_name=True), cast.with_given_name(given))
    allowed = [person for person in namesakes if customs.allow_given_name(name, person)]
    return [person for person in allowed if any(form.words[0] == given for form in person.forms)] or allowed


def _place_titled_surname(name: PersonName, cast: Cast, customs: Customs) -> None:
    gender = gender_of(name, starts_with_given_name=False)
    allowed = [
        each for each in _of(gender, cast.with_surname(name.words[0])) if customs.allow_titled_surname(name, each)
    ]
    candidates = [person for person in allowed if person.gender == gender] or allowed
    if name.title_word in WIVES and len(candidates) > 1:
        candidates = [person for person in candidates if name.title_word in person.titles]
    if candidates:
        cast.share_out(name, gender, {person: 1 / (1 + times_called_younger(name, person)) for person in candidates})
    else:
        cast.add(name, gender, has_given_name=False, has_surname=True)


def _place_bare_surname(name: PersonName, cast: Cast, customs: Customs) -> None:
    word = name.words[0]
    family = cast.with_surname(word)
    priors = {
        person: _WOMAN_BY_SURNAME if person.gender == FEMALE else 1
        for person in family
        if customs.allow_bare_surname(name, person, has_relations=len(family) > 1)
    }
    if word in GENDERS or not priors:
        priors |= dict.fromkeys(_going_by_given_name(name, cast, customs), 1)
    priors |= {person: 1 for person in cast.with_office(word) if customs.allow_office(name, person)}
    if priors:
        cast.share_out(name, "", priors)
    else:
        cast.add(name, "", has_given_name=False, has_surname=True)


def _of(gender: str, people: Iterable[Person]) -> list[Person]:
    return [person for person in people if genders_agree(gender, person.gender)]


def _with_aliases(context: Context, people: Sequence[Person]) -> list[list[Mention]]:
    groups = {person: person.mentions() for person in people}
    owner = {mention: person for person, mentions in groups.items() for mention in mentions}
    for first, second in stated_aliases(context, sorted(owner)):
        kept, merged = owner[first], owner[second]
        if kept is not merged and genders_agree(kept.gender, merged.gender):
            owner.update(dict.fromkeys(groups[merged], kept))
            groups[kept] += groups.pop(merged)
    return list(groups.values())
