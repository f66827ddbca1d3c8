"""Writing a page as PAGE XML (2019-07-15) or as ALTO 4, with a box for each line and word."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from lxml import etree
from lxml.builder import ElementMaker

from formats.page import NOWHERE, Box, PageText, Word, enclosing
from formats.xml import Element

_PAGE_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_ALTO_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_PAGE = ElementMaker(namespace=_PAGE_NAMESPACE, nsmap={None: _PAGE_NAMESPACE})
_ALTO = ElementMaker(namespace=_ALTO_NAMESPACE, nsmap={None: _ALTO_NAMESPACE})


def page_xml(page: PageText, made_at: datetime) -> bytes:
    def coords(box: Box) -> Element:
        left, top, right, bottom = map(round, box)
        return _PAGE.Coords(points=f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}")

    def reading(text: str) -> Element:
        return _PAGE.TextEquiv(_PAGE.Unicode(text))

    region = _PAGE.TextRegion(coords(_print_space(page)), id="region")
    for number, (box, words) in enumerate(_lines(page), 1):
        line = _PAGE.TextLine(coords(box), id=f"line{number}")
        for place, (word, word_box) in enumerate(words, 1):
            line.append(_PAGE.Word(coords(word_box), reading(word), id=f"line{number}-word{place}"))
        line.append(reading(" ".join(word for word, _ in words)))
        region.append(line)
    region.append(reading(page.text))
    time = made_at.isoformat(timespec="seconds")
    metadata = _PAGE.Metadata(_PAGE.Creator("Scansion"), _PAGE.Created(time), _PAGE.LastChange(time))
    body = _PAGE.Page(region, imageFilename=page.image_name, imageWidth=str(page.width), imageHeight=str(page.height))
    return _serialised(_PAGE.PcGts(metadata, body))


def alto(page: PageText) -> bytes:
    def placed(box: Box) -> dict[str, str]:
        left, top, right, bottom = map(round, box)
        return {"HPOS": str(left), "VPOS": str(top), "WIDTH": str(right - left), "HEIGHT": str(bottom - top)}

    block = _ALTO.TextBlock(ID="block", **placed(_print_space(page)))
    for number, (box, words) in enumerate(_lines(page), 1):
        line = _ALTO.TextLine(ID=f"line{number}", **placed(box))
        for word, word_box in words or [("", box)]:  # the schema wants a String in every line
            if len(line):
                line.append(_ALTO.SP())
            line.append(_ALTO.String(CONTENT=word, **placed(word_box)))
        block.append(line)
    description = _ALTO.Description(
        _ALTO.MeasurementUnit("pixel"), _ALTO.sourceImageInformation(_ALTO.fileName(page.image_name))
    )
    body = _ALTO.Page(
        _ALTO.PrintSpace(block, **placed(_print_space(page))),
        ID="page",
        PHYSICAL_IMG_NR=str(page.leaf or 0),
        WIDTH=str(page.width),
        HEIGHT=str(page.height),
    )
    return _serialised(_ALTO.alto(description, _ALTO.Layout(body)))


def _lines(page: PageText) -> Iterator[tuple[Box, list[Word]]]:
    """Each line's box and words. An empty line stays, so that lines keep their numbers; its box has no height."""
    words = list(zip(page.words, page.boxes.tolist(), strict=True))
    left, bottom, right, _ = _print_space(page)
    for first, after in pairwise(page.line_starts.tolist()):
        box: Box = (left, bottom, right, bottom)
        if first < after:
            box = enclosing([word_box for _, word_box in words[first:after]])
        bottom = box[3]
        yield box, words[first:after]


def _print_space(page: PageText) -> Box:
    return enclosing(page.boxes.tolist()) if len(page.boxes) else NOWHERE


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
