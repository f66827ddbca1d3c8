"""A few pages of verse and prose, written for these tests."""

import random
import textwrap

FERRY = """The ferry leaves the shore at six,
And takes the morning's light;
The ferryman has all his tricks
To keep the water bright.
He sings of harbours far away,
Of gulls and salted air,
And never, through the longest day,
Has wished that he were there."""

ORCHARD = """When all the orchard boughs are bare,
And frost is on the gate,
A single robin lingers there
To sing that it is late.
O little heart, be warm, be still,
The night is coming on;
The sun has slipped behind the hill,
And all the leaves are gone."""

SAILOR = """A sailor loved the ocean wave,
And would not come to land;
His ship was bold, his heart was brave,
The tiller knew his hand.
But now he mends the village nets,
And quite his voyages forgets."""

_REPORT = (
    "The committee met on the second of March to consider the state of the bridge, and after hearing the surveyor it "
    "was agreed that the repairs could not be put off for another winter. Several of the members thought that the cost "
    "ought to fall upon the county, since the road was used chiefly by carriers from other parishes, but the clerk "
    "explained that an earlier order of the justices left no room for doubt on this point."
)
PROSE = "\n".join(textwrap.wrap(_REPORT, 62, initial_indent="  "))
CONTENTS = "CONTENTS.\n" + "\n".join(
    f"{line.rstrip(',;.')} . . . . {7 * place + 3}" for place, line in enumerate((FERRY + "\n" + ORCHARD).split("\n"))
)


def misread(text, seed):
    chance = random.Random(seed)
    return "".join(chance.choice(["", "i", "rn", "^"]) if chance.random() < 0.03 else letter for letter in text)


def lines_of(poem, start, end):
    return "\n".join(poem.split("\n")[start:end])


def set_in(poem, title=""):
    heading = f"{title:^44}\n\n" if title else ""
    return heading + textwrap.indent(poem, " " * 6)


QUOTING = (
    f"{PROSE}\nOne of them recalled the old rhyme:\n"
    + set_in(textwrap.indent(FERRY, " ").rsplit("\n", 4)[0])
    + f"\n{PROSE}"
)
QUOTED_LINES = [PROSE.count("\n") + 2 + line for line in range(4)]
