"""The typefaces that pages are drawn in. They ship with matplotlib, so every machine has the same."""

from functools import cache, lru_cache
from importlib.metadata import distribution

from fontTools.ttLib import TTFont
from PIL import ImageFont

ROMAN = "STIXGeneral"
ITALIC = "STIXGeneralItalic"
_MORE_SCRIPTS = "DejaVuSans"


def _file(face: str) -> str:
    return str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{face}.ttf"))


@lru_cache(maxsize=256)
def font(size: int, face: str = ROMAN) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_file(face), size)


@cache
def _roman_characters() -> frozenset[str]:
    with TTFont(_file(ROMAN)) as face:
        return frozenset(map(chr, face.getBestCmap()))


def font_for(word: str, size: int) -> ImageFont.FreeTypeFont:
    return font(size, ROMAN if _roman_characters().issuperset(word) else _MORE_SCRIPTS)


@cache
def _character_ems(character: str) -> float:
    return font_for(character, 200).getlength(character) / 200


@lru_cache(maxsize=2**16)
def width_in_ems(word: str) -> float:
    return sum(map(_character_ems, word))
