"""The choices of an attribute. One that is renamed or removed is remembered, for answers that are not yet saved."""

from collections.abc import Mapping, Sequence

from more_itertools import duplicates_everseen

from annotations.models import Attribute, AttributeType
from annotations.span_details.naming import checked_name
from api_base.refusals import Conflict, Refusal

MOST_CHOICES = 100
LONGEST_CHOICE = 100


def set_choices(attribute: Attribute, typed: Sequence[str] | None, renames: Mapping[str, str]) -> dict[str, str]:
    """`typed` is the whole new list, or None to keep it. Returns the renames that the answers must follow.

    The caller saves the attribute.
    """
    if attribute.type != AttributeType.CHOICE:
        if typed or renames:
            raise Refusal(f"A {attribute.type} has no choices.")
        attribute.choices = []
        attribute.former_choices = {}
        return {}
    renames = _checked_renames(attribute, renames)
    before = [renames.get(choice, choice) for choice in attribute.choices]
    choices = before if typed is None else [_checked_choice(choice) for choice in typed]
    if not 0 < len(choices) <= MOST_CHOICES:
        raise Refusal(f"An attribute with choices needs 1 to {MOST_CHOICES} of them.")
    for repeated in duplicates_everseen(choices):
        raise Refusal(f"The choice {repeated} is there twice.")

    former = {old: renames.get(current, current) for old, current in attribute.former_choices.items()}
    former |= renames | {choice: choice for choice in before}
    for choice in choices:
        if former.get(choice, choice) != choice:
            raise _once_called(former[choice], choice)
    attribute.choices = choices
    attribute.former_choices = {old: current for old, current in former.items() if old not in choices}
    return renames


def _checked_choice(typed: str) -> str:
    return checked_name(typed, "choice", LONGEST_CHOICE)


def _checked_renames(attribute: Attribute, typed: Mapping[str, str]) -> dict[str, str]:
    """Two choices never become one, since that could not be undone."""
    renames: dict[str, str] = {}
    for old, name in typed.items():
        new = _checked_choice(name)
        if new == old or attribute.former_choices.get(old) == new:  # the second is a retry
            continue
        if old not in attribute.choices:
            raise Conflict(f"{attribute.name} has no choice {old[:LONGEST_CHOICE]} to rename. Reload the page.")
        holder = attribute.current_choice(new)
        if holder == new or new in renames.values():
            raise Conflict(f"{attribute.name} has or had a choice {new} already. Choose another name for {old}.")
        if holder is not None and holder != old:
            raise _once_called(holder, new)
        renames[old] = new
    return renames


def _once_called(choice: str, former_name: str) -> Conflict:
    return Conflict(
        f"The choice {choice} was once called {former_name}, and answers that are not yet saved "
        "may still call it that. Choose another name."
    )
