"""The names of attributes, their choices, and relation labels."""

import unicodedata

from annotations.models import LONGEST_DEFINED_NAME, Definition
from api_base.refusals import Conflict, Refusal
from corpus.naming import name_key


def tidied_name(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def is_fit_name(name: str, longest: int = LONGEST_DEFINED_NAME) -> bool:
    return 0 < len(name) <= longest and name.isprintable()


def checked_name(typed: str, what: str, longest: int = LONGEST_DEFINED_NAME) -> str:
    name = tidied_name(typed)
    if not is_fit_name(name, longest):
        raise Refusal(f"Each {what} needs a name of 1 to {longest} printable characters, unlike {name[:50]!r}.")
    return name


def set_name(definition: Definition, name: str) -> None:
    """Refuse a name that is in use. The caller saves the definition, and renames its uses."""
    rows = type(definition).with_deleted.filter(project=definition.project)  # type: ignore[misc]
    for other in rows.exclude(pk=definition.pk):
        is_namesake = name_key(other.name) == name_key(name)
        if other.deleted:
            if is_namesake:
                _rename(other, f"{other.name[:20]} (deleted {other.pk})")
                other.save()
        elif is_namesake:
            raise Conflict(f"The project already has the {other.noun} {other.name}.")
        elif name in other.former_names:
            raise Conflict(
                f"The {other.noun} {other.name} was once called {name}, and answers that are not yet saved "
                "may still call it that. Choose another name."
            )
    _rename(definition, name)


def _rename(definition: Definition, name: str) -> None:
    names = dict.fromkeys([*definition.former_names, definition.name])
    definition.former_names = [each for each in names if each and each != name]
    definition.name = name
