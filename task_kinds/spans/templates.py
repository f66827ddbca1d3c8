"""The labels that a new span project may start with."""

from annotations.core.kind_parts import LabelSpec
from annotations.labels.colours import COLOURS

# Foley §4.2.
POETRY_ENTITIES = (
    LabelSpec("PER", "p", "A person, god or personified thing, by name", colour=COLOURS[0]),
    LabelSpec("LOC", "l", "A named place, real or not", colour=COLOURS[1]),
    LabelSpec("ORG", "o", "A named group or institution", colour=COLOURS[2]),
    LabelSpec("MISC", "m", "Any other name: a work, an event, a people", colour=COLOURS[3]),
    LabelSpec("POETRY", "1", "Lines of verse", colour=COLOURS[4], region=True),
    LabelSpec("PROSE", "2", "Running text and notes", colour=COLOURS[5], region=True),
    LabelSpec("HEADER", "3", "Titles, running heads and page numbers", colour=COLOURS[9], region=True),
)
# Ivanova, chapter 3.
NOVEL_CHARACTERS = (
    LabelSpec("PERSON", "p", "A character's name, without its title", colour=COLOURS[0]),
    LabelSpec("PERX", "x", "Any other mention: a pronoun, a description, a name with its title", colour=COLOURS[1]),
)
