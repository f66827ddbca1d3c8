"""Data augmentation: verse set into prose, pages that only look like verse, other layouts, and worse OCR."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from formats.errors import FormatError
from formats.page import dehyphenate
from poetry_model.finder import typesetting
from poetry_model.finder.examples import NOT_POETRY, UNKNOWN, VERSE_LINE, Example
from poetry_model.finder.network import OPENING, TITLE, VERSE

_LONGEST_VERSE = 110  # characters; more is a paragraph of a prose poem
_WORD = re.compile(r"[^\W\d_]{3,}")
_OCR_ERRORS = "il1.,'^*-~eocnu I;"


@dataclass(frozen=True)
class KnownTexts:
    """Texts that are known to be verse or prose, and have no layout."""

    poems: Sequence[str] = field(default_factory=list)
    prose: Sequence[str] = field(default_factory=list)


class Augmenter:
    """Makes up pages from the labelled ones. The order of its random draws decides what a seed trains."""

    def __init__(self, pages: Sequence[Example], texts: KnownTexts, seed: int) -> None:
        self._random = Random(seed)
        self._texts = texts
        self._verse = _by_book([page for page in pages if page.verse.sum() > 3])
        others = [page for page in pages if len(page) > 7 and (page.targets[:, VERSE] == 0).all()]
        self._others = _by_book(others)
        self._prose = _by_book([page for page in others if np.mean([text[0].islower() for text in page.texts]) > 0.5])
        if not (self._verse and self._prose):
            raise FormatError("the labelled pages to learn from must include one of verse and a full one of prose")

    def new_page(self) -> Example:
        kinds: dict[Callable[[], Example], float] = {
            self._verse_in_prose: 5,
            self._other_in_prose: 2.5,
            self._typeset_prose: 2,
            self._drama: 0.7,
            self._listing: 1,
            self._typeset_verse: 1.5,
            self._two_columns: 0.8,
            self._short_page: 1,
            self._titled_poems: 2,
            self._plain_text: 1.5,
            self._dialogue: 0.7,
        }
        return self._random.choices(list(kinds), list(kinds.values()))[0]()

    def varied(self, page: Example) -> Example:
        """The page with random changes of case, OCR errors and layout."""
        random = self._random
        texts = page.texts
        boxes = page.boxes.copy()
        if not len(page):
            return page
        if random.random() < 0.06:  # as in much modern and foreign verse
            texts = [
                text[0].lower() + text[1:] if is_verse and not above.endswith((".", "!", "?")) else text
                for text, above, is_verse in zip(texts, [".", *texts], page.verse, strict=False)
            ]
        if random.random() < 0.03:  # as in songs
            refrain = " " + " ".join(random.choice(texts).split()[:2]) + "!"
            texts = [text + refrain if is_verse else text for text, is_verse in zip(texts, page.verse, strict=True)]
        if random.random() < 0.02:
            texts = [text.upper() for text in texts]
        if random.random() < 0.2:
            rate = random.uniform(0, 0.06)
            texts = [self._misread(text, rate) for text in texts]
        if random.random() < 0.07:  # plain text, whose indents and alignment are lost
            boxes = typesetting.typeset(map(typesetting.Row, texts), random).boxes
        elif random.random() < 0.5:
            noise = np.random.default_rng(random.getrandbits(32)).normal(0, random.uniform(0, 0.25), boxes.shape)
            boxes[:, [0, 2]] += random.gauss(0, 0.01) * boxes[:, [1]]
            boxes = boxes * np.tile([1, random.uniform(0.85, 1.15)], 2) + noise
        return replace(page, texts=texts, boxes=boxes, heads=page.heads & (random.random() < 0.8))

    def _misread(self, text: str, rate: float) -> str:
        letters = list(text)
        for _ in range(int(rate * len(text) + self._random.random())):
            letters[self._random.randrange(len(text))] = self._random.choice(_OCR_ERRORS)
        return " ".join("".join(letters).split()) or text

    def _any_page(self, books: list[list[Example]]) -> Example:
        """Choose a page at random. A large book is more likely, but less than in proportion to its size."""
        [book] = self._random.choices(books, [len(book) ** 0.5 for book in books])
        return self._random.choice(book)

    def _part(self, page: Example, size: int) -> Example:
        first = self._random.randint(0, max(0, len(page) - size))
        return page[first : first + size]

    def _width(self) -> int:
        return self._random.randint(32, 85)

    def _running_text(self) -> str:
        if self._texts.prose and self._random.random() < 0.65:
            return "\n".join(self._some_lines(self._random.choice(self._texts.prose), 24)) + "\n"
        return " ".join(dehyphenate("\n".join(self._any_page(self._prose).texts[1:])).split())

    def _some_lines(self, text: str, size: int) -> list[str]:
        lines = text.strip().split("\n")
        first = self._random.randint(0, max(0, len(lines) - size))
        return lines[first : first + size]

    def _verse_lines(self, size: int, width: float) -> Example:
        if self._texts.poems and self._random.random() < 0.3:
            lines = self._some_lines(self._random.choice(self._texts.poems), size)
            lines = [line for line in lines if len(line) < _LONGEST_VERSE]
        else:
            page = self._any_page(self._verse)
            runs = np.split(np.arange(len(page)), np.flatnonzero(np.diff(page.verse)) + 1)
            run = max((run for run in runs if page.verse[run[0]]), key=lambda run: len(run) * self._random.random())
            part = self._part(page[run[0] : run[-1] + 1], size)
            if np.ptp(part.boxes[:, [0, 2]]) < width:
                return part
            lines = part.texts
        return typesetting.verse(lines, max(24, int(width)), self._random)

    def _typeset_prose(self) -> Example:
        return typesetting.prose(self._running_text(), self._width(), self._random)

    def _dialogue(self) -> Example:
        random = self._random
        width = self._width()
        speeches = typesetting.dialogue(self._running_text(), random)[: random.randint(4, 24)]
        rows = []
        for speech in speeches:
            rows += typesetting.paragraph(speech, width, random, first_indent=2, indent=0, justified=True)
        return typesetting.typeset(rows, random)

    def _plain_text(self) -> Example:
        random = self._random
        text = self._running_text()
        parts = (
            typesetting.dialogue(text, random)
            if random.random() < 0.3
            else typesetting.in_groups(text, random, (1, 2, 3))
        )
        blocks = [(part, NOT_POETRY) for part in parts[: random.randint(2, 10)]]
        if random.random() < 0.6:
            lines = self._verse_lines(random.choice([2, 4, 4, 6, 14]), 90).texts
            indent = random.choice(["", "    "])
            blocks.insert(random.randint(0, len(blocks)), ("\n".join(indent + line for line in lines), VERSE_LINE))
        return typesetting.as_plain_text(blocks, random.choice([None, None, 70]), random.choice(["\n\n", "\n\n", "\n"]))

    def _drama(self) -> Example:
        return typesetting.prose_drama(self._running_text(), self._width(), self._random)

    def _typeset_verse(self) -> Example:
        page = self._verse_lines(self._random.randint(4, 30), self._random.randint(36, 80))
        if self._random.random() < 0.2:
            return replace(page, boxes=page.boxes - np.outer(page.boxes[:, [0, 2]].mean(axis=1), [1, 0, 1, 0]))
        if self._random.random() < 0.3:  # drama in verse
            cues = [word[:5] + ". " for word in re.findall(r"[A-Z][a-z]{2,}", " ".join(page.texts))[:3]] or [""]
            lines = []
            for text in page.texts:
                cue = self._random.choice(cues)
                lines.append(cue + text if self._random.random() < 0.3 else text)
            return typesetting.verse(lines, 70, self._random)
        return page

    def _phrase(self, words: list[str], longest: int) -> str:
        return " ".join(self._random.choices(words or ["item"], k=self._random.randint(1, longest)))

    def _titled_poems(self) -> Example:
        """Poems with titles, perhaps under a running head or after the end of an earlier poem."""
        random = self._random
        width = self._random.randint(40, 70)
        words = _WORD.findall(" ".join(self._any_page(self._verse).texts))
        case = random.choice([str.upper, str.upper, str.upper, str.title])
        stop = random.choice(["", "."])
        centred = random.random() < 0.75
        blocks = []

        def heading(text: str, is_title: bool, gap: float) -> None:
            row = typesetting.Row(text, targets=(0, is_title, UNKNOWN))
            blocks.append((typesetting.typeset([row], random).moved(scale=random.uniform(0.8, 1.3)), gap, centred))

        has_head = random.random() < 0.6
        if has_head:
            form = random.choice(["{0} {1}", "{1} {0}", "{0}"])
            heading(form.format(case(self._phrase(words, 4)), random.randint(2, 300)), False, 0)
            blocks[0][0].heads[:] = True
        for place in range(random.choice([1, 1, 2, 3])):
            opens = place > 0 or random.random() < 0.6
            if opens:
                heading(case(self._phrase(words, 5)) + stop, True, random.uniform(3, 10))
                if random.random() < 0.2:
                    heading(random.choice(["I.", "I", f"({self._phrase(words, 4).capitalize()}.)"]), False, 1.5)
            poem = self._verse_lines(random.randint(4, 16), width)
            texts = list(poem.texts)
            targets = poem.targets.copy()
            targets[:, OPENING] = 0
            if texts and opens:
                first, space, rest = texts[0].partition(" ")
                texts[0] = random.choice([first, first.upper()]) + space + rest
                targets[0, OPENING] = 1
            blocks.append(
                (replace(poem, texts=texts, targets=targets), random.uniform(1.5, 5 if has_head else 4), centred)
            )
        return typesetting.stacked(blocks, width)

    def _listing(self) -> Example:
        random = self._random
        size = self._random.randint(6, 35)
        if random.random() < 0.3:  # an index of first lines
            lines = [text for _ in range(size) for text in self._verse_lines(1, 80).texts[:1]]
            return typesetting.listing(lines, self._width(), random, numbered=True)
        words = _WORD.findall(self._running_text())
        longest = random.randint(1, 5)
        case = random.choice([str.title, str.title, str.capitalize, str.upper])
        items = [case(self._phrase(words, longest)) for _ in range(size)]
        return typesetting.listing(items, self._width(), random, numbered=random.random() < 0.6)

    def _prose_page(self) -> Example:
        return self._any_page(self._prose) if self._random.random() < 0.7 else self._typeset_prose()

    def _verse_in_prose(self, host: Example | None = None) -> Example:
        page = host or (self._prose_page() if self._random.random() < 0.85 else self._any_page(self._others))
        for _ in range(self._random.choice([1, 1, 2]) if len(page) else 0):
            size = self._random.choice([2, 2, 2, 3, 4, 4, 4, 5, 6, 8, 12])
            page = self._inserted(page, self._verse_lines(size, np.ptp(page.boxes[:, [0, 2]])))
        return page

    def _other_in_prose(self) -> Example:
        """Something other than verse inside prose, so that the finder does not take every inset for verse."""
        makers: list[Callable[[], Example]] = [
            self._listing,
            self._typeset_prose,
            self._drama,
            lambda: self._any_page(self._others),
        ]
        makers += [makers[-1]] * 2  # real pages are three times as likely as each made-up kind
        make = self._random.choice(makers)
        return self._inserted(self._prose_page(), self._part(make(), self._random.randint(2, 8)))

    def _inserted(self, page: Example, insert: Example) -> Example:
        """The page with `insert` set into it at a random line, as a quotation would be."""
        random = self._random
        if not (len(page) and len(insert)):
            return page
        targets = insert.targets.copy()
        texts = list(insert.texts)
        targets[:, OPENING] = np.where(insert.verse, 0, UNKNOWN)
        targets[0, OPENING] += 1
        targets[:, TITLE] = 0
        if random.random() < 0.45:
            texts[0] = random.choice(['"', '" ', "' "]) + texts[0]
            texts[-1] = texts[-1].rstrip(",;:") + random.choice(['"', '."'])
        insert = replace(insert, texts=texts, targets=targets).moved(scale=random.uniform(0.8, 1.02))

        place = random.randint(1, len(page))
        above = page[:place]
        below = page[place:]
        if above.verse[-1] or below.verse[:1].any():
            return page
        if random.random() < 0.7:
            above = above[:-1] + self._leading_in(above[-1:])
        left = np.median(page.boxes[:, 0])
        right = np.percentile(page.boxes[:, 2], 75)
        room = max(0, right - left - np.ptp(insert.boxes[:, [0, 2]]))
        indent = random.choice([room / 2, room / 2, min(room, random.uniform(0, 9))])
        gap = random.uniform(0.4, 3)
        foot = above.boxes[-1, 3]
        insert = insert.moved(left + indent - insert.boxes[:, 0].min(), foot + gap - insert.boxes[0, 1])
        return above + insert + below.moved(down=insert.boxes[-1, 3] - foot + gap - 0.4)

    def _leading_in(self, line: Example) -> Example:
        """The line, cut short and punctuated like the words that introduce a quotation."""
        words = line.texts[0].split()
        text = " ".join(words[: self._random.randint(1, len(words))]).rstrip(",.;:-")
        text += self._random.choice([":", " :", ": \u2014", " \u2014", ",", "."])
        boxes = line.boxes.copy()
        boxes[0, 2] -= (boxes[0, 2] - boxes[0, 0]) * max(0, 1 - len(text) / len(line.texts[0]))
        return replace(line, texts=[text], boxes=boxes)

    def _two_columns(self) -> Example:
        width = self._random.randint(30, 50)
        left, right = (typesetting.prose(self._running_text(), width, self._random)[:35] for _ in range(2))
        left, right = (self._verse_in_prose(each) if self._random.random() < 0.3 else each for each in (left, right))
        return left + right.moved(right=width + 3)

    def _short_page(self) -> Example:
        if self._random.random() < 0.4:  # a picture's caption, scattered about
            random = self._random
            words = _WORD.findall(self._running_text())
            ends = random.choices(["", ".", ","], k=random.randint(1, 6))
            texts = [
                random.choice([str.capitalize, str.title, str.upper])(self._phrase(words, 3)) + end for end in ends
            ]
            rows = [typesetting.Row(text, random.uniform(0, 50), space_above=random.uniform(-1.5, 1)) for text in texts]
            return typesetting.typeset(rows, random)
        page = self._any_page(self._random.choice([self._verse, self._others, self._others]))
        return page[: self._random.randint(3, 8)] if page.verse.any() else self._part(page, self._random.randint(1, 7))


def _by_book(pages: Sequence[Example]) -> list[list[Example]]:
    books: dict[str, list[Example]] = {}
    for page in pages:
        books.setdefault(page.book, []).append(page)
    return list(books.values())
