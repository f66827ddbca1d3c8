"""Whether two names could be one person's, going by the names alone."""

from collections.abc import Sequence

from ner_model.grouping.given_names import GENDERS, formal_names
from ner_model.grouping.person_names import PersonName
from ner_model.grouping.titles import MALE, PRESUMED_MALE


def gender_of(name: PersonName, starts_with_given_name: bool) -> str:
    """Empty if it is unknown. The title comes first, since "Mrs. John Dashwood" is a woman."""
    if name.title and name.title.gender:
        return name.title.gender
    if starts_with_given_name and GENDERS.get(name.words[0]):
        return GENDERS[name.words[0]]
    return MALE if name.title and name.title.word in PRESUMED_MALE and not starts_with_given_name else ""


def genders_agree(one: str, other: str) -> bool:
    return one == other or not one or not other


def could_be_one(name: PersonName, fuller: PersonName) -> bool:
    """For names of several words: "Lizzy Bennet", "J. R. Smith" or "Mary Jane", and a name that says no less."""
    if name.epithet != fuller.epithet:
        return False
    shorter, longer = sorted((name.words, fuller.words), key=len)
    if shorter == longer[: len(shorter)]:
        return True
    if shorter[-1] != longer[-1]:
        return False
    # "Conan Doyle" is "Arthur Conan Doyle", but "John Smith" is seldom "William John Smith".
    drops_first_name = shorter == longer[-len(shorter) :] and shorter[0] not in GENDERS and len(shorter[0]) > 1
    return drops_first_name or (_same_given(shorter[0], longer[0]) and _among(shorter[1:-1], longer[1:-1]))


def _same_given(one: str, other: str) -> bool:
    if len(one) == 1 or len(other) == 1:
        return not initials(one).isdisjoint(initials(other))
    return not formal_names(one).isdisjoint(formal_names(other))


def initials(given: str) -> set[str]:
    return {name[0] for name in (given, *formal_names(given))}


def _among(some: Sequence[str], others: Sequence[str]) -> bool:
    remaining = iter(others)
    return all(any(_same_given(word, other) for other in remaining) for word in some)
