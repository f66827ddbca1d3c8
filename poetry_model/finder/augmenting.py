"""New pages from old: verse set into prose, look-alikes that are not verse, other layouts, and worse OCR."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from formats.errors import FormatError
from formats.page import dehyphenate
from poetry_model.finder import typesetting
from poetry_model.finder.examples import PLAIN, UNKNOWN, Example
from poetry_model.finder.network import OPENING, TITLE, VERSE

_LONGEST_VERSE = 110  # characters; more is a paragraph of a prose poem
_WORD = re.compile(r"[^\W\d_]{3,}")
_SLIPS = "il1.,'^*-~eocnu I;"


@dataclass(frozen=True)
class Texts:
    """Known to be verse or prose, with no layout."""

    poems: Sequence[str] = field(default_factory=list)
    prose: Sequence[str] = field(default_factory=list)


class Augmenter:
    def __init__(self, pages: Sequence[Example], texts: Texts, seed: int) -> None:
        self._chance = Random(seed)
        self._texts = texts
        self._verse = _by_book([page for page in pages if page.verse.sum() > 3])
        others = [page for page in pages if len(page) > 7 and (page.answers[:, VERSE] == 0).all()]
        self._others = _by_book(others)
        self._prose = _by_book([page for page in others if np.mean([text[0].islower() for text in page.texts]) > 0.5])
        if not (self._verse and self._prose):
            raise FormatError("the labelled pages to learn from must include one of verse and a full one of prose")

    def new_page(self) -> Example:
        kinds: dict[Callable[[], Example], float] = {
            self._verse_in_prose: 5,
            self._other_in_prose: 2.5,
            self._set_prose: 2,
            self._drama: 0.7,
            self._listing: 1,
            self._set_verse: 1.5,
            self._two_columns: 0.8,
            self._short_page: 1,
            self._titled_poems: 2,
            self._plain_text: 1.5,
            self._dialogue: 0.7,
        }
        return self._chance.choices(list(kinds), list(kinds.values()))[0]()

    def varied(self, page: Example) -> Example:
        chance = self._chance
        texts = page.texts
        boxes = page.boxes.copy()
        if not len(page):
            return page
        if chance.random() < 0.06:  # as in much modern and foreign verse
            texts = [
                text[0].lower() + text[1:] if is_verse and not above.endswith((".", "!", "?")) else text
                for text, above, is_verse in zip(texts, [".", *texts], page.verse, strict=False)
            ]
        if chance.random() < 0.03:  # as in songs
            refrain = " " + " ".join(chance.choice(texts).split()[:2]) + "!"
            texts = [text + refrain * bool(is_verse) for text, is_verse in zip(texts, page.verse, strict=True)]
        if chance.random() < 0.02:
            texts = [text.upper() for text in texts]
        if chance.random() < 0.2:
            rate = chance.uniform(0, 0.06)
            texts = [self._misread(text, rate) for text in texts]
        if chance.random() < 0.07:  # plain text, whose indents and alignment are lost
            boxes = typesetting.compose(map(typesetting.Row, texts), chance).boxes
        elif chance.random() < 0.5:
            noise = np.random.default_rng(chance.getrandbits(32)).normal(0, chance.uniform(0, 0.25), boxes.shape)
            boxes[:, [0, 2]] += chance.gauss(0, 0.01) * boxes[:, [1]]
            boxes = boxes * np.tile([1, chance.uniform(0.85, 1.15)], 2) + noise
        return replace(page, texts=texts, boxes=boxes, heads=page.heads & (chance.random() < 0.8))

    def _misread(self, text: str, rate: float) -> str:
        letters = list(text)
        for _ in range(int(rate * len(text) + self._chance.random())):
            letters[self._chance.randrange(len(text))] = self._chance.choice(_SLIPS)
        return " ".join("".join(letters).split()) or text

    def _any(self, books: list[list[Example]]) -> Example:
        """A large book is more likely, but not in proportion."""
        return self._chance.choice(self._chance.choices(books, [len(book) ** 0.5 for book in books])[0])

    def _part(self, page: Example, size: int) -> Example:
        first = self._chance.randint(0, max(0, len(page) - size))
        return page[first : first + size]

    def _width(self) -> int:
        return self._chance.randint(32, 85)

    def _running_text(self) -> str:
        if self._texts.prose and self._chance.random() < 0.65:
            return "\n".join(self._some_lines(self._chance.choice(self._texts.prose), 24)) + "\n"
        return " ".join(dehyphenate("\n".join(self._any(self._prose).texts[1:])).split())

    def _some_lines(self, text: str, size: int) -> list[str]:
        lines = text.strip().split("\n")
        first = self._chance.randint(0, max(0, len(lines) - size))
        return lines[first : first + size]

    def _verse_lines(self, size: int, width: float) -> Example:
        if self._texts.poems and self._chance.random() < 0.3:
            lines = self._some_lines(self._chance.choice(self._texts.poems), size)
            lines = [line for line in lines if len(line) < _LONGEST_VERSE]
        else:
            page = self._any(self._verse)
            runs = np.split(np.arange(len(page)), np.flatnonzero(np.diff(page.verse)) + 1)
            run = max((run for run in runs if page.verse[run[0]]), key=lambda run: len(run) * self._chance.random())
            part = self._part(page[run[0] : run[-1] + 1], size)
            if np.ptp(part.boxes[:, [0, 2]]) < width:
                return part
            lines = part.texts
        return typesetting.verse(lines, max(24, int(width)), self._chance)

    def _set_prose(self) -> Example:
        return typesetting.prose(self._running_text(), self._width(), self._chance)

    def _dialogue(self) -> Example:
        chance = self._chance
        width = self._width()
        speeches = typesetting.dialogue(self._running_text(), chance)[: chance.randint(4, 24)]
        return typesetting.compose(
            (row for each in speeches for row in typesetting.paragraph(each, width, 2, 0, True, chance)), chance
        )

    def _plain_text(self) -> Example:
        chance = self._chance
        text = self._running_text()
        parts = (
            typesetting.dialogue(text, chance)
            if chance.random() < 0.3
            else typesetting.in_groups(text, chance, (1, 2, 3))
        )
        blocks = [(part, PLAIN) for part in parts[: chance.randint(2, 10)]]
        if chance.random() < 0.6:
            lines = self._verse_lines(chance.choice([2, 4, 4, 6, 14]), 90).texts
            indent = chance.choice(["", "    "])
            blocks.insert(chance.randint(0, len(blocks)), ("\n".join(indent + line for line in lines), (1, 0, UNKNOWN)))
        return typesetting.typed(blocks, chance.choice([None, None, 70]), chance.choice(["\n\n", "\n\n", "\n"]))

    def _drama(self) -> Example:
        return typesetting.prose_drama(self._running_text(), self._width(), self._chance)

    def _set_verse(self) -> Example:
        page = self._verse_lines(self._chance.randint(4, 30), self._chance.randint(36, 80))
        if self._chance.random() < 0.2:
            return replace(page, boxes=page.boxes - np.outer(page.boxes[:, [0, 2]].mean(axis=1), [1, 0, 1, 0]))
        if self._chance.random() < 0.3:  # drama in verse
            cues = [word[:5] + ". " for word in re.findall(r"[A-Z][a-z]{2,}", " ".join(page.texts))[:3]] or [""]
            lines = [self._chance.choice(cues) * (self._chance.random() < 0.3) + text for text in page.texts]
            return typesetting.verse(lines, 70, self._chance)
        return page

    def _phrase(self, words: list[str], longest: int) -> str:
        return " ".join(self._chance.choices(words or ["item"], k=self._chance.randint(1, longest)))

    def _titled_poems(self) -> Example:
        """Perhaps under a running head, and the end of the poem before."""
        chance = self._chance
        width = self._chance.randint(40, 70)
        words = _WORD.findall(" ".join(self._any(self._verse).texts))
        case = chance.choice([str.upper, str.upper, str.upper, str.title])
        stop = chance.choice(["", "."])
        centred = chance.random() < 0.75
        blocks = []

        def heading(text: str, is_title: bool, gap: float) -> None:
            row = typesetting.Row(text, answers=(0, is_title, UNKNOWN))
            blocks.append((typesetting.compose([row], chance).moved(scale=chance.uniform(0.8, 1.3)), gap, centred))

        if has_head := chance.random() < 0.6:
            form = chance.choice(["{0} {1}", "{1} {0}", "{0}"])
            heading(form.format(case(self._phrase(words, 4)), chance.randint(2, 300)), False, 0)
            blocks[0][0].heads[:] = True
        for place in range(chance.choice([1, 1, 2, 3])):
            if opens := place > 0 or chance.random() < 0.6:
                heading(case(self._phrase(words, 5)) + stop, True, chance.uniform(3, 10))
                if chance.random() < 0.2:
                    heading(chance.choice(["I.", "I", f"({self._phrase(words, 4).capitalize()}.)"]), False, 1.5)
            poem = self._verse_lines(chance.randint(4, 16), width)
            texts = list(poem.texts)
            answers = poem.answers.copy()
            answers[:, OPENING] = 0
            if texts and opens:
                first, space, rest = texts[0].partition(" ")
                texts[0] = chance.choice([first, first.upper()]) + space + rest
                answers[0, OPENING] = 1
            blocks.append((replace(poem, texts=texts, answers=answers), chance.uniform(1.5, 4 + has_head), centred))
        return typesetting.stacked(blocks, width)

    def _listing(self) -> Example:
        chance = self._chance
        size = self._chance.randint(6, 35)
        if chance.random() < 0.3:  # an index of first lines
            lines = [text for _ in range(size) for text in self._verse_lines(1, 80).texts[:1]]
            return typesetting.listing(lines, self._width(), chance, numbered=True)
        words = _WORD.findall(self._running_text())
        longest = chance.randint(1, 5)
        case = chance.choice([str.title, str.title, str.capitalize, str.upper])
        items = [case(self._phrase(words, longest)) for _ in range(size)]
        return typesetting.listing(items, self._width(), chance, numbered=chance.random() < 0.6)

    def _host(self) -> Example:
        return self._any(self._prose) if self._chance.random() < 0.7 else self._set_prose()

    def _verse_in_prose(self, host: Example | None = None) -> Example:
        page = host or (self._host() if self._chance.random() < 0.85 else self._any(self._others))
        for _ in range(self._chance.choice([1, 1, 2]) if len(page) else 0):
            size = self._chance.choice([2, 2, 2, 3, 4, 4, 4, 5, 6, 8, 12])
            page = self._inserted(page, self._verse_lines(size, np.ptp(page.boxes[:, [0, 2]])))
        return page

    def _other_in_prose(self) -> Example:
        """So that being set off from the prose is not enough."""
        makers: list[Callable[[], Example]] = [
            self._listing,
            self._set_prose,
            self._drama,
            lambda: self._any(self._others),
        ]
        make = self._chance.choice(makers + makers[-1:] * 2)
        return self._inserted(self._host(), self._part(make(), self._chance.randint(2, 8)))

    def _inserted(self, page: Example, insert: Example) -> Example:
        chance = self._chance
        if not (len(page) and len(insert)):
            return page
        answers = insert.answers.copy()
        texts = list(insert.texts)
        answers[:, OPENING] = np.where(insert.verse, 0, UNKNOWN)
        answers[0, OPENING] += 1
        answers[:, TITLE] = 0
        if chance.random() < 0.45:
            texts[0] = chance.choice(['"', '" ', "' "]) + texts[0]
            texts[-1] = texts[-1].rstrip(",;:") + chance.choice(['"', '."'])
        insert = replace(insert, texts=texts, answers=answers).moved(scale=chance.uniform(0.8, 1.02))

        place = chance.randint(1, len(page))
        above = page[:place]
        below = page[place:]
        if above.verse[-1] or below.verse[:1].any():
            return page
        if chance.random() < 0.7:
            above = above[:-1] + self._leading_in(above[-1:])
        left = np.median(page.boxes[:, 0])
        right = np.percentile(page.boxes[:, 2], 75)
        room = max(0, right - left - np.ptp(insert.boxes[:, [0, 2]]))
        indent = chance.choice([room / 2, room / 2, min(room, chance.uniform(0, 9))])
        gap = chance.uniform(0.4, 3)
        foot = above.boxes[-1, 3]
        insert = insert.moved(left + indent - insert.boxes[:, 0].min(), foot + gap - insert.boxes[0, 1])
        return above + insert + below.moved(down=insert.boxes[-1, 3] - foot + gap - 0.4)

    def _leading_in(self, line: Example) -> Example:
        """As the end of a paragraph."""
        words = line.texts[0].split()
        text = " ".join(words[: self._chance.randint(1, len(words))]).rstrip(",.;:-")
        text += self._chance.choice([":", " :", ": \u2014", " \u2014", ",", "."])
        boxes = line.boxes.copy()
        boxes[0, 2] -= (boxes[0, 2] - boxes[0, 0]) * max(0, 1 - len(text) / len(line.texts[0]))
        return replace(line, texts=[text], boxes=boxes)

    def _two_columns(self) -> Example:
        width = self._chance.randint(30, 50)
        left, right = (typesetting.prose(self._running_text(), width, self._chance)[:35] for _ in range(2))
        left, right = (self._verse_in_prose(each) if self._chance.random() < 0.3 else each for each in (left, right))
        return left + right.moved(right=width + 3)

    def _short_page(self) -> Example:
        if self._chance.random() < 0.4:  # a picture's caption, scattered about
            chance = self._chance
            words = _WORD.findall(self._running_text())
            ends = chance.choices(["", ".", ","], k=chance.randint(1, 6))
            texts = [
                chance.choice([str.capitalize, str.title, str.upper])(self._phrase(words, 3)) + end for end in ends
            ]
            rows = [typesetting.Row(text, chance.uniform(0, 50), space_above=chance.uniform(-1.5, 1)) for text in texts]
            return typesetting.compose(rows, chance)
        page = self._any(self._chance.choice([self._verse, self._others, self._others]))
        return page[: self._chance.randint(3, 8)] if page.verse.any() else self._part(page, self._chance.randint(1, 7))


def _by_book(pages: Sequence[Example]) -> list[list[Example]]:
    books: dict[str, list[Example]] = {}
    for page in pages:
        books.setdefault(page.book, []).append(page)
    return list(books.values())
