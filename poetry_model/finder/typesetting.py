"""Setting text in lines, as a printer would, to make pages of kinds that the labels lack."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from formats.lines import lines_of
from formats.ocr.plain_layout import lay_out
from poetry_model.finder.examples import PLAIN, UNKNOWN, Example

_WIDTHS = np.ones(256)
for _characters, _width in {"iljtfr.,;:'!I()-": 0.68, " ": 0.85, "mwMW": 1.6, "ABCDEGHKNOQRUVXYFLPT": 1.4}.items():
    _WIDTHS[list(_characters.encode())] = _width
_WIDTHS /= 0.93
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])")
_TYPED_WIDTH = 14  # of a character in plain text
_SPEAKER = ("{}.", "{}:", "{} (aside).", "[{}]", "{},")


def width_of(text: str) -> float:
    return float(_WIDTHS[np.frombuffer(text.encode("latin-1", "replace"), np.uint8)].sum())


@dataclass
class Row:
    text: str
    left: float = 0
    right: float | None = None  # by default, where its letters end
    answers: tuple[float, float, float] = PLAIN
    space_above: float = 0  # in lines


def compose(rows: Iterable[Row], chance: Random) -> Example:
    rows = [row for row in rows if row.text.strip()]
    pitch = chance.uniform(2.2, 3.3)
    top = 0.0
    boxes = []
    for row in rows:
        top += pitch * (1 + row.space_above)
        right = row.left + width_of(row.text) * chance.uniform(0.97, 1.03) if row.right is None else row.right
        boxes.append((row.left, top + chance.uniform(0, 0.3), right, top + chance.uniform(1.6, 2.1)))
    answers = np.array([row.answers for row in rows], dtype=float).reshape(-1, 3)
    return Example([row.text.strip() for row in rows], np.reshape(boxes, (-1, 4)), answers, np.zeros(len(rows), bool))


def typed(blocks: Sequence[tuple[str, tuple[float, float, float]]], wrap: int | None, gap: str) -> Example:
    """Paragraphs and poems, each with its lines' answers, as a plain-text file would be read."""
    texts = [textwrap.fill(text, wrap) if wrap and answers == PLAIN else text for text, answers in blocks]
    page = lines_of(lay_out(gap.join(texts), 0))
    rows = [each for text, (_, each) in zip(texts, blocks, strict=True) for line in text.split("\n") if line.strip()]
    boxes = page.boxes[[bool(text) for text in page.texts]] / _TYPED_WIDTH
    answers = np.reshape(rows, (-1, 3))
    return Example(list(filter(None, page.texts)), boxes, answers.astype(float), np.zeros(len(rows), bool))


def stacked(blocks: Iterable[tuple[Example, float, bool]], width: float) -> Example:
    """Each with the space above it, and whether it is centred."""
    page = compose([], Random(0))
    for block, gap, centred in (each for each in blocks if len(each[0])):
        left = centred * (width - np.ptp(block.boxes[:, [0, 2]])) / 2
        page += block.moved(left - block.boxes[:, 0].min(), page.boxes[:, 3].max(initial=0) + gap - block.boxes[0, 1])
    return page


def paragraph(text: str, width: int, first: float, rest: float, justified: bool, chance: Random) -> list[Row]:
    lines = textwrap.wrap(text, width - int(rest), initial_indent=" " * int(max(0, first - rest)))
    for place in range(len(lines) - 1):
        word, _, more = lines[place + 1].partition(" ")
        if justified and len(word) > 6 and more and chance.random() < 0.5:
            cut = chance.randint(2, len(word) - 3)
            lines[place : place + 2] = f"{lines[place]} {word[:cut]}-", f"{word[cut:]} {more}"
    return [
        Row(line.strip(), rest if place else first, width if justified and place < len(lines) - 1 else None)
        for place, line in enumerate(lines)
    ]


def in_groups(text: str, chance: Random, sizes: Sequence[int]) -> list[str]:
    sentences = text.split("\n") if "\n" in text else _SENTENCE_END.split(text)
    groups = []
    while sentences:
        size = chance.choice(sizes)
        groups.append(" ".join(sentences[:size]))
        del sentences[:size]
    return groups


def prose(text: str, width: int, chance: Random) -> Example:
    justified = chance.random() < 0.75
    (indent, gap) = chance.choice([(2, 0), (2, 0), (3, 0), (4, 0.4), (0, 1)])
    rows = []
    for part in in_groups(text, chance, chance.choice([(1, 1, 2), (1, 2, 4), (3, 5, 8)])):
        if lines := paragraph(part, width, indent, 0, justified, chance):
            lines[0].space_above = gap
        rows += lines
    return compose(rows[:60], chance)


def dialogue(text: str, chance: Random) -> list[str]:
    """A paragraph for each short speech, as in a novel."""
    names = [*re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,8}\b", text)[:2], "he", "she"]
    opening, closing = chance.choice([('"', '"'), ("\u201c", "\u201d"), ("'", "'")])
    speeches = []
    for sentence in in_groups(re.sub(r'["\u201c\u201d]', "", text), chance, (1,)):
        words = re.split(r"[,;:]", sentence)[0].rstrip(".?! ").split()
        stop = chance.choice("..?!")
        tag = f" {chance.choice(['said', 'asked', 'cried'])} {chance.choice(names)}." * (chance.random() < 0.4)
        said = " ".join(words[: chance.randint(1, 9)]) + (stop.replace(".", ",") if tag else stop)
        speeches.append(sentence if chance.random() < 0.12 else f"{opening}{said}{closing}{tag}")
    return speeches


def prose_drama(text: str, width: int, chance: Random) -> Example:
    names = re.findall(r"\b[A-Z][a-z]{3,8}\b", text)[:4] or ["Clerk"]
    form = chance.choice(_SPEAKER)
    case = chance.choice([str.title, str.upper])
    apart = chance.random() < 0.3
    first, rest = chance.choice([(2, 0), (0, 2), (0, 0)])
    rows = []
    for whole in in_groups(re.sub(r'["\u201c\u201d]', "", text), chance, (1, 1, 1, 2)):
        cue = form.format(case(chance.choice(names)))
        speech = re.split(r"[,;]", whole)[0].rstrip(".?!") + chance.choice("..?!") if chance.random() < 0.5 else whole
        if apart:
            rows.append(Row(cue, (width - len(cue)) / 2, space_above=0.4))
        rows += paragraph(speech if apart else f"{cue} {speech}", width, first, rest, True, chance)
    return compose(rows[:45], chance)


def listing(items: Sequence[str], width: int, chance: Random, numbered: bool) -> Example:
    """A table of contents, an index, or with no numbers a bare list."""
    form = chance.choice(["{}, {}", "{} {}", "{} . . . . {}", "{}, {}.", "{} ..... {}"]) if numbered else "{}"
    flush = numbered and "," not in form
    sort = chance.random() < 0.5
    mark = chance.choice(["", "", "", "{}. ", "({}) ", "{} "])
    rows = []
    for place, item in enumerate(sorted(items) if sort else items, start=1):
        text = mark.format(place) + form.format(item.rstrip(",.;:"), chance.randint(1, 400))
        rows += [Row(text, 0, max(width, len(text)))] if flush else paragraph(text, width, 0, 2, False, chance)
    return compose(rows, chance)


def verse(lines: Sequence[str], width: int, chance: Random) -> Example:
    """An empty line parts stanzas. A line that is too long is turned over."""
    indents = chance.choice([(0,), (0,), (0, 2), (0, 3), (0, 0, 3), (0, 2, 2, 0)])
    rows = []
    gap = 0.0
    for place, line in enumerate(lines):
        indent = indents[place % len(indents)]
        for row in paragraph(line.strip(), width, indent, indent + 4, False, chance):
            rows.append(Row(row.text, row.left, None, (1, 0, UNKNOWN), gap))
            gap = 0
        gap = gap if line.strip() else 0.8
    return compose(rows, chance)
