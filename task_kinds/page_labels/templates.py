"""The labels that a new page project starts with."""

from annotations.core.kind_parts import LabelSpec

# Foley's genres (Table 3.3). His SKIP is not a label here, but a state of its own.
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
