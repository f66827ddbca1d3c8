"""Small books for the tests of poems, made of texts in which each row is a line of the page."""

from formats.lines import lines_of
from formats.ocr.plain_layout import lay_out
from poetry_model.finder.network import starter
from poetry_model.finder.poems import assemble_poems
from poetry_model.finder.role_prediction import predict_roles
from tests.support.team import page_of

MILL = """The miller's wheel goes round and round,
The stream runs cold below;
And all the corn that he has ground
Lies whiter than the snow.

He never hears the morning lark,
Nor sees the evening star;
He labours on from dark to dark,
And knows not what they are."""

LAMP = """A lamp is burning on the hill
When all the town's asleep;
I watch it from my window sill
Across the valley deep.

I do not know whose hand it is
That trims the little flame,
But every night my heart is his,
Although I have no name."""


def scanned(*texts):
    return [lines_of(page_of(text)) for text in texts]


def plain(*texts):
    return [lines_of(lay_out(text, 0)) for text in texts]


def poems_in(pages, **about):
    return assemble_poems(pages, predict_roles(pages, starter()), **about)


def titles_and_texts(pages):
    return [(poem.title, poem.text) for poem in poems_in(pages)]


def centred(text):
    return f"{text:^46}".rstrip()
