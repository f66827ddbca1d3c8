"""The labels that a new project starts with."""

from typing import NamedTuple

from annotations.models import Kind


class LabelSpec(NamedTuple):
    name: str
    key: str
    description: str
    positive: bool = False
    colour: str = "#86302a"
    region: bool = False


class Template(NamedTuple):
    kind: Kind
    labels: tuple[LabelSpec, ...]


# Far enough apart for most kinds of colour blindness; every span shows its label's name too.
COLOURS = ("#c8453b", "#2f7fc1", "#2e9163", "#a45cc0", "#c9820c", "#188f9c", "#c9558c", "#77802a", "#7a6ee0", "#8a7461")


# Foley's genres (Table 3.3). His SKIP is no label here, but a state of its own.
GENRES = (
    LabelSpec("POETRY", "p", "Any verse, even a few lines inside prose", positive=True),
    LabelSpec("LYRICS", "l", "The words of a song or hymn", positive=True),
    LabelSpec("POETIC-PLAY", "y", "Drama in verse", positive=True),
    LabelSpec("PROSE", "r", "Running text with no verse"),
    LabelSpec("NOT-POETRY", "n", "No verse, and no other label fits"),
    LabelSpec("BLANK", "b", "Nothing printed, or only a page number"),
    LabelSpec("IMAGE", "m", "A picture, map or plate"),
    LabelSpec("INDEX", "i", "An alphabetical list with page numbers"),
    LabelSpec("TABLE-OF-CONTENTS", "o", "Chapters or poems, listed in order"),
    LabelSpec("ADVERTISEMENT", "a", "A publisher's list or a trade notice"),
    LabelSpec("PLAY", "d", "Drama in prose"),
    LabelSpec("INTERVIEW", "v", "Questions and answers, or testimony"),
    LabelSpec("TABLE", "t", "Figures or words in rows and columns"),
    LabelSpec("TABULAR", "g", "Lists or entries set out like a table"),
    LabelSpec("RECIPE", "e", "How to make a dish or a drink"),
    LabelSpec("NOT-FOOD-RECIPE", "f", "How to make a medicine, dye or the like"),
    LabelSpec("EDUCATION", "k", "Lessons, drills or exercises"),
)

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

# Foley §5.3.1, with the numbers that qrels give them.
GRADES = {"NOT-POETRY": -1, "NOT-RELEVANT": 0, "MAYBE": 1, "DEFINITELY": 2}
RELEVANCE = (
    LabelSpec("DEFINITELY", "d", "It is what the query asks for", positive=True),
    LabelSpec("MAYBE", "m", "It touches on what the query asks for", positive=True),
    LabelSpec("NOT-RELEVANT", "n", "It is poetry, but does not answer the query"),
    LabelSpec("NOT-POETRY", "p", "It is not verse at all"),
)

LEFT, RIGHT = "LEFT", "RIGHT"
PREFERENCE = (
    LabelSpec(LEFT, "l", "The left one answers the query better"),
    LabelSpec(RIGHT, "r", "The right one answers it better"),
    LabelSpec("EQUAL", "e", "There is nothing to choose between them"),
)

TEMPLATES = {
    "genres": Template(Kind.PAGE, GENRES),
    "poetry-entities": Template(Kind.SPAN, POETRY_ENTITIES),
    "novel-characters": Template(Kind.SPAN, NOVEL_CHARACTERS),
    "spans": Template(Kind.SPAN, ()),
    "relevance": Template(Kind.RELEVANCE, RELEVANCE),
    "preference": Template(Kind.PREFERENCE, PREFERENCE),
}
