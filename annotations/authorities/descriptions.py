"""What is said of an entity."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from more_itertools import unique_everseen

from annotations.authorities.keys import id_key

LONGEST_OUTSIDE_ID = 500
LONGEST_ENTITY_NAME = 200
LONGEST_TYPE = 40
LONGEST_NOTE = 2000
MOST_ALIASES = 500
MOST_OUTSIDE_IDS = 50
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f]")  # XML cannot hold them


@dataclass(frozen=True)
class Description:
    name: str
    aliases: list[str] = field(default_factory=list)
    type: str = ""
    note: str = ""
    outside_ids: list[str] = field(default_factory=list)

    def tidied(self) -> "Description":
        """On single lines, within the limits, and with no name or id twice."""
        name = _on_one_line(self.name, LONGEST_ENTITY_NAME)
        outside_ids = (_on_one_line(each, LONGEST_OUTSIDE_ID) for each in self.outside_ids)
        return Description(
            name=name,
            aliases=other_names(self.aliases, than=[name]),
            type=_on_one_line(self.type, LONGEST_TYPE),
            note=_CONTROLS.sub("", self.note).strip()[:LONGEST_NOTE],
            outside_ids=list(unique_everseen(filter(None, outside_ids), key=id_key))[:MOST_OUTSIDE_IDS],
        )

    def completed_by(self, other: "Description") -> "Description":
        """With the other's names as aliases, and its outside ids. Its type and note fill only what is empty."""
        joined = replace(
            self,
            aliases=[*self.aliases, other.name, *other.aliases],
            type=self.type or other.type,
            note=self.note or other.note,
            outside_ids=[*self.outside_ids, *other.outside_ids],
        )
        return joined.tidied()


def other_names(names: Iterable[str], than: Iterable[str]) -> list[str]:
    """The names that are not among the others, each once. Case is ignored."""
    taken = {name.casefold() for name in than}
    tidy = (_on_one_line(name, LONGEST_ENTITY_NAME) for name in names)
    new = (name for name in tidy if name and name.casefold() not in taken)
    return list(unique_everseen(new, key=str.casefold))[:MOST_ALIASES]


def _on_one_line(text: str, longest: int) -> str:
    return " ".join(_CONTROLS.sub("", text).split())[:longest].strip()
