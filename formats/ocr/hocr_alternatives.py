"""hOCR may give several readings of a letter, a word or a line. One is kept."""

import re

from lxml import etree

from formats.xml import Element, all_text

_REJECTED = "rejected"  # a tag of our own, for what is to be taken out
_CHOICE_HOLDERS = frozenset({"ocrx_cinfo", "ocr_cinfo", "ocr_glyphs"})
_CHOICE_CLASSES = frozenset({"ocrx_cinfo", "ocr_cinfo", "ocr_glyph"})
_MAY_HOLD_READINGS = ".//*[contains(@class, 'alternatives') or del]"
_MAY_BE_CHOICES = ".//*[starts-with(@id, 'choice_') or parent::*[contains(@class, 'cinfo') or @class = 'ocr_glyphs']]"
# A file in which none of these occurs has no alternatives, and need not be searched.
SIGNS = re.compile(r"alternatives|<del\b|<DEL\b|choice_|x_confs|ocr_glyphs")


def classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def drop_alternatives(page: Element) -> int:
    """Remove every reading but the preferred one. Returns how many were removed."""
    dropped = _drop(page, _marked_as_alternatives(page))
    return dropped + _drop(page, _choices_of_letters(page))


def _drop(page: Element, readings: list[Element]) -> int:
    count = sum(bool(all_text(reading).strip()) for reading in readings)
    for reading in readings:
        reading.tag = _REJECTED
    etree.strip_elements(page, _REJECTED, with_tail=False)
    return count


def _marked_as_alternatives(page: Element) -> list[Element]:
    """The specification's way: <ins> holds the preferred reading, and each <del> another."""
    rejected = []
    for group in page.xpath(_MAY_HOLD_READINGS):
        is_group = "alternatives" in classes(group)
        readings = [child for child in group if "alt" in classes(child) or (is_group and child.tag in ("ins", "del"))]
        if not is_group and all(reading.tag != "del" for reading in readings):
            continue
        readings = readings or group[:]
        preferred = [reading for reading in readings if reading.tag != "del"]
        if not preferred and not _has_text_besides(group.getparent() if is_group else group, readings):
            preferred = readings
        rejected += [reading for reading in readings if reading not in preferred[:1]]
        if is_group and not (group.text or "").strip():  # its indentation must not part a word
            group.text = None
            for reading in readings:
                if not (reading.tail or "").strip():
                    reading.tail = None
    return rejected


def _choices_of_letters(page: Element) -> list[Element]:
    """Tesseract's way: after a word's text come lists of the letters that it might have had, the best first."""
    by_word: dict[Element, dict[Element, list[Element]]] = {}
    for element in page.xpath(_MAY_BE_CHOICES):
        holder = element.getparent()
        if holder is not None and _is_choice(element, holder):
            outside = (each for each in element.iterancestors() if not classes(each) & {*_CHOICE_HOLDERS, "ocr_symbol"})
            by_word.setdefault(next(outside, page), {}).setdefault(holder, []).append(element)
    rejected = []
    for word, lists in by_word.items():
        choices = [choice for listed in lists.values() for choice in listed]
        if _has_text_besides(word, choices):
            rejected += choices
        else:
            rejected += [choice for listed in lists.values() for choice in listed[1:]]
    return rejected


def _is_choice(element: Element, holder: Element) -> bool:
    if element.get("id", "").startswith("choice_") or "ocr_glyphs" in classes(holder):
        return True
    title = element.get("title", "")
    has_no_place = "x_confs" in title and "bbox" not in title
    return has_no_place and bool(classes(element) & _CHOICE_CLASSES and classes(holder) & _CHOICE_HOLDERS)


def _has_text_besides(parent: Element, parts: list[Element]) -> bool:
    return _letters(parent) > sum(map(_letters, parts))


def _letters(element: Element) -> int:
    return len("".join(all_text(element).split()))
