"""The labels of a line-roles project: one for each role, with the keys that the poem editor has too."""

from annotations.core.kind_parts import LabelSpec
from poetry_model.finder.roles import Role


def _label(role: Role, key: str, description: str) -> LabelSpec:
    return LabelSpec(role.value, key, description, region=True)


ROLE_LABELS = (
    _label(Role.TITLE, "t", "A poem's title, or one line of it"),
    _label(Role.POEM_START, "p", "The first line of a poem"),
    _label(Role.STANZA_START, "f", "The first line of any later stanza"),
    _label(Role.VERSE, "v", "Any other line of verse, including the first on a page that goes on with a stanza"),
    _label(Role.TURN_OVER, "w", "The end of a line of verse that was too long for the page"),
    _label(Role.AUTHOR, "a", "The poet's name, above or below the poem"),
    _label(Role.RUNNING_HEAD, "r", "A running head or a page number"),
    _label(Role.NOTE, "n", "A footnote, or a note in the margin"),
    _label(Role.OTHER, "o", "Prose, a stanza's number, an epigraph, a speck, and all else"),
)
