"""Laying text out in lines as a printer would, to make up kinds of page that the labelled books lack."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from formats.lines import lines_of
from formats.ocr.plain_layout import lay_out
from poetry_model.finder.examples import NOT_POETRY, VERSE_LINE, Example

_CHARACTER_WIDTHS = np.ones(256)
for _characters, _width in {"iljtfr.,;:'!I()-": 0.68, " ": 0.85, "mwMW": 1.6, "ABCDEGHKNOQRUVXYFLPT": 1.4}.items():
    _CHARACTER_WIDTHS[list(_characters.encode())] = _width
_CHARACTER_WIDTHS /= 0.93
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])")
_PLAIN_TEXT_CHARACTER_WIDTH = 14
_SPEAKER_CUES = ("{}.", "{}:", "{} (aside).", "[{}]", "{},")


def width_of(text: str) -> float:
    return float(_CHARACTER_WIDTHS[np.frombuffer(text.encode("latin-1", "replace"), np.uint8)].sum())


@dataclass
class Row:
    text: str
    left: float = 0
    right: float | None = None  # by default, where its letters end
    targets: tuple[float, float, float] = NOT_POETRY
    space_above: float = 0  # in lines


def typeset(rows: Iterable[Row], random: Random) -> Example:
    rows = [row for row in rows if row.text.strip()]
    pitch = random.uniform(2.2, 3.3)
    top = 0.0
    boxes = []
    for row in rows:
        top += pitch * (1 + row.space_above)
        right = row.left + width_of(row.text) * random.uniform(0.97, 1.03) if row.right is None else row.right
        boxes.append((row.left, top + random.uniform(0, 0.3), right, top + random.uniform(1.6, 2.1)))
    targets = np.array([row.targets for row in rows], dtype=float).reshape(-1, 3)
    return Example([row.text.strip() for row in rows], np.reshape(boxes, (-1, 4)), targets, np.zeros(len(rows), bool))


def as_plain_text(blocks: Sequence[tuple[str, tuple[float, float, float]]], wrap: int | None, gap: str) -> Example:
    """Lay paragraphs and poems out as the reader of plain-text files does. Each comes with its lines' targets."""
    texts = []
    targets = []
    for text, its_targets in blocks:
        wrapped = textwrap.fill(text, wrap) if wrap and its_targets == NOT_POETRY else text
        texts.append(wrapped)
        targets += [its_targets for line in wrapped.split("\n") if line.strip()]
    page = lines_of(lay_out(gap.join(texts), 0))
    return Example(
        texts=[text for text in page.texts if text],
        boxes=page.boxes[[bool(text) for text in page.texts]] / _PLAIN_TEXT_CHARACTER_WIDTH,
        targets=np.reshape(targets, (-1, 3)).astype(float),
        heads=np.zeros(len(targets), bool),
    )


def stacked(blocks: Iterable[tuple[Example, float, bool]], width: float) -> Example:
    """Put blocks one below another. Each comes with the space above it, and whether it is centred."""
    page = typeset([], Random(0))
    for block, gap, centred in (each for each in blocks if len(each[0])):
        left = (width - np.ptp(block.boxes[:, [0, 2]])) / 2 if centred else 0
        page += block.moved(left - block.boxes[:, 0].min(), page.boxes[:, 3].max(initial=0) + gap - block.boxes[0, 1])
    return page


def paragraph(
    text: str, width: int, random: Random, *, first_indent: float, indent: float, justified: bool
) -> list[Row]:
    """Wrap the text. If it is justified, some words are hyphenated and all lines but the last reach the margin."""
    lines = textwrap.wrap(text, width - int(indent), initial_indent=" " * int(max(0, first_indent - indent)))
    for place in range(len(lines) - 1):
        word, _, more = lines[place + 1].partition(" ")
        if justified and len(word) > 6 and more and random.random() < 0.5:
            cut = random.randint(2, len(word) - 3)
            lines[place] = f"{lines[place]} {word[:cut]}-"
            lines[place + 1] = f"{word[cut:]} {more}"
    rows = []
    for place, line in enumerate(lines):
        left = indent if place else first_indent
        right = width if justified and place < len(lines) - 1 else None
        rows.append(Row(line.strip(), left, right))
    return rows


def in_groups(text: str, random: Random, sizes: Sequence[int]) -> list[str]:
    """Join the text's sentences into groups, each of one of the given sizes."""
    sentences = text.split("\n") if "\n" in text else _SENTENCE_END.split(text)
    groups = []
    while sentences:
        size = random.choice(sizes)
        groups.append(" ".join(sentences[:size]))
        del sentences[:size]
    return groups


def prose(text: str, width: int, random: Random) -> Example:
    justified = random.random() < 0.75
    indent, gap = random.choice([(2, 0), (2, 0), (3, 0), (4, 0.4), (0, 1)])
    rows = []
    for part in in_groups(text, random, random.choice([(1, 1, 2), (1, 2, 4), (3, 5, 8)])):
        if lines := paragraph(part, width, random, first_indent=indent, indent=0, justified=justified):
            lines[0].space_above = gap
        rows += lines
    return typeset(rows[:60], random)


def dialogue(text: str, random: Random) -> list[str]:
    """A paragraph for each short speech, as in a novel."""
    names = [*re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,8}\b", text)[:2], "he", "she"]
    opening, closing = random.choice([('"', '"'), ("\u201c", "\u201d"), ("'", "'")])
    speeches = []
    for sentence in in_groups(re.sub(r'["\u201c\u201d]', "", text), random, (1,)):
        words = re.split(r"[,;:]", sentence)[0].rstrip(".?! ").split()
        stop = random.choice("..?!")
        attribution = f" {random.choice(['said', 'asked', 'cried'])} {random.choice(names)}."
        tag = attribution if random.random() < 0.4 else ""
        said = " ".join(words[: random.randint(1, 9)]) + (stop.replace(".", ",") if tag else stop)
        speeches.append(sentence if random.random() < 0.12 else f"{opening}{said}{closing}{tag}")
    return speeches


def prose_drama(text: str, width: int, random: Random) -> Example:
    names = re.findall(r"\b[A-Z][a-z]{3,8}\b", text)[:4] or ["Clerk"]
    form = random.choice(_SPEAKER_CUES)
    case = random.choice([str.title, str.upper])
    apart = random.random() < 0.3
    first, rest = random.choice([(2, 0), (0, 2), (0, 0)])
    rows = []
    for whole in in_groups(re.sub(r'["\u201c\u201d]', "", text), random, (1, 1, 1, 2)):
        cue = form.format(case(random.choice(names)))
        speech = re.split(r"[,;]", whole)[0].rstrip(".?!") + random.choice("..?!") if random.random() < 0.5 else whole
        if apart:
            rows.append(Row(cue, (width - len(cue)) / 2, space_above=0.4))
        rows += paragraph(
            speech if apart else f"{cue} {speech}", width, random, first_indent=first, indent=rest, justified=True
        )
    return typeset(rows[:45], random)


def listing(items: Sequence[str], width: int, random: Random, numbered: bool) -> Example:
    """A table of contents, an index, or with no numbers a bare list."""
    form = random.choice(["{}, {}", "{} {}", "{} . . . . {}", "{}, {}.", "{} ..... {}"]) if numbered else "{}"
    flush = numbered and "," not in form
    sort = random.random() < 0.5
    mark = random.choice(["", "", "", "{}. ", "({}) ", "{} "])
    rows = []
    for place, item in enumerate(sorted(items) if sort else items, start=1):
        text = mark.format(place) + form.format(item.rstrip(",.;:"), random.randint(1, 400))
        if flush:
            rows.append(Row(text, 0, max(width, len(text))))
        else:
            rows += paragraph(text, width, random, first_indent=0, indent=2, justified=False)
    return typeset(rows, random)


def verse(lines: Sequence[str], width: int, random: Random) -> Example:
    """Set lines as verse. An empty line separates stanzas, and a long line runs over, indented."""
    indents = random.choice([(0,), (0,), (0, 2), (0, 3), (0, 0, 3), (0, 2, 2, 0)])
    rows = []
    gap = 0.0
    for place, line in enumerate(lines):
        indent = indents[place % len(indents)]
        for row in paragraph(line.strip(), width, random, first_indent=indent, indent=indent + 4, justified=False):
            rows.append(Row(row.text, row.left, targets=VERSE_LINE, space_above=gap))
            gap = 0
        gap = gap if line.strip() else 0.8
    return typeset(rows, random)
