"""Page images: checking them on the way in, and JPEGs on the way out."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from formats.errors import FormatError

SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2"})
MAX_PIXELS = 150_000_000
_DECODERS = ["JPEG", "PNG", "TIFF", "JPEG2000"]
QUARTER_TURNS = {5, 6, 7, 8}  # of EXIF's orientations
_JPEG_LONGEST_SIDE = 65_500
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WHITE_IS_ZERO = 0
_UNSIGNED = 1
_NATIVE_ORDER = {"F;32BF": "F;32NF", "I;32BS": "I;32NS", "I;16BS": "I;16NS"}  # of Pillow's raw modes

# Newspaper scans pass Pillow's warning threshold; MAX_PIXELS is the limit here.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)

# Pillow can decode these deep greys, but lists them for only one byte order, or only with black as zero.
for _order in (TiffImagePlugin.II, TiffImagePlugin.MM):
    for _photometric in (0, 1):
        TiffImagePlugin.OPEN_INFO.setdefault((_order, _photometric, (1,), 1, (12,), ()), ("I;16", "I;12"))
TiffImagePlugin.OPEN_INFO.setdefault((TiffImagePlugin.MM, 0, (1,), 1, (16,), ()), ("I;16B", "I;16B"))


@dataclass(frozen=True)
class Scan:
    """One page's image, as the bytes of a file."""

    content: bytes
    suffix: str
    width: int
    height: int
    orientation: int = 1  # of the file that it came from; the width and height are those of the upright picture
    dpi: float = 0


@contextmanager
def _opened(source: Path | IO[bytes], frame: int = 0) -> Iterator[Image.Image]:
    too_large = FormatError(f"the image has more than {MAX_PIXELS // 10**6} million pixels")
    start = b""
    try:
        # Given a path, Pillow maps the file into memory, and then scrambles a TIFF that is to be turned.
        with source.open("rb") if isinstance(source, Path) else nullcontext(source) as stream:
            start = stream.read(4)
            image = Image.open(stream, formats=_DECODERS)
            image.seek(frame)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        if start in _TIFF_STARTS:
            raise FormatError("the TIFF is damaged, or of a kind that cannot be read; save it as PNG") from None
        raise FormatError("it is not a JPEG, PNG, TIFF or JP2 image") from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError) as error:  # each decoder has its own
        raise FormatError(f"the image is damaged or cut short ({error})") from error


def page_frames(path: Path) -> list[int]:
    """The frames that are pages: a TIFF may hold many, and thumbnails beside them."""
    if path.suffix.lower() not in (".tif", ".tiff"):
        return [0]
    with _opened(path) as image:
        frames = [0]
        for frame in range(1, getattr(image, "n_frames", 1)):
            image.seek(frame)
            if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
                frames.append(frame)
        return frames


def read_scan(path: Path, frame: int = 0) -> Scan:
    """The scan to store: the file itself or, for a TIFF, one frame as a PNG."""
    with _opened(path, frame) as image:
        orientation = _orientation(image)
        dpi = float(image.info.get("dpi", (0, 0))[0])
        if not math.isfinite(dpi):
            dpi = 0
        if image.format == "TIFF":
            return replace(encode_scan(_upright(image), "PNG"), orientation=orientation, dpi=dpi)
        width, height = image.size[::-1] if orientation in QUARTER_TURNS else image.size
        _decode_small(image, 256)
    return Scan(path.read_bytes(), path.suffix.lower(), width, height, orientation, dpi)


def check(path: Path) -> None:
    """Raises FormatError unless its first picture can be read."""
    with _opened(path) as image:
        _decode_small(image, 256)


def size_of(path: Path, frame: int) -> tuple[int, int]:
    """The size in the image's header, which may be the size before it is turned upright."""
    with _opened(path, frame) as image:
        return image.size


def orientation_of(path: Path, frame: int) -> int:
    with _opened(path, frame) as image:
        return _orientation(image)


def _orientation(image: Image.Image) -> int:
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    return next((known for known in range(1, 9) if known == orientation), 1)


def encode_scan(image: Image.Image, file_format: str) -> Scan:
    buffer = io.BytesIO()
    image.save(buffer, file_format, quality=88, compress_level=3)
    return Scan(buffer.getvalue(), f".{file_format.lower()}", image.width, image.height)


def load_picture(content: bytes, longest_side: int = _JPEG_LONGEST_SIDE) -> Image.Image:
    """An upright grey or colour picture, no larger than asked."""
    with _opened(io.BytesIO(content)) as image:
        _decode_small(image, longest_side)
        picture = _upright(image)
    if picture.mode == "1":  # shrinking two-tone pixels would drop thin strokes
        picture = picture.convert("L")
    picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return picture


def to_jpeg(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()


def _decode_small(image: Image.Image, longest_side: int) -> None:
    """Decode, at a fraction of the size where JPEG allows it."""
    shrink = max(1.0, max(image.size) / longest_side)
    image.draft(None, (max(1, int(image.width / shrink)), max(1, int(image.height / shrink))))
    image.load()


def _upright(image: Image.Image) -> Image.Image:
    """The image turned upright, with at most eight bits a colour, and with white behind any transparency."""
    tags = getattr(image, "tag_v2", {})
    _keep_libtiffs_byte_order(image)
    image.load()  # which turns a TIFF
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        return _eight_bit_grey(np.asarray(image), tags)
    if image.mode == "La":
        image = image.convert("LA")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("1", "L", "RGB") else image.convert("RGB")


def _keep_libtiffs_byte_order(image: Image.Image) -> None:
    """libtiff unpacks to this machine's byte order. Pillow would swap signed and floating-point samples again."""
    if isinstance(image, TiffImagePlugin.TiffImageFile) and image.use_load_libtiff and image.tile:
        (tile,) = image.tile
        if isinstance(tile.args, tuple) and tile.args[0] in _NATIVE_ORDER:
            image.tile = [tile._replace(args=(_NATIVE_ORDER[tile.args[0]], *tile.args[1:]))]


def _eight_bit_grey(samples: NDArray[Any], tags: Mapping[int, Any]) -> Image.Image:
    """Scale greys of more than eight bits, and invert them if need be. Pillow would only clip them."""
    bits = tags.get(ExifTags.Base.BitsPerSample, (16,))[0]
    unsigned = tags.get(ExifTags.Base.SampleFormat, (_UNSIGNED,))[0] == _UNSIGNED
    if bits == 32 and unsigned:
        samples = samples.view(np.uint32)
    shades = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0, neginf=0)
    if samples.dtype.kind == "i" and shades.min() < 0:  # black is the lowest number that it can hold
        shades += 2 ** (bits - 1)
        unsigned = True
    if bits == 32:  # the full range is seldom used: programs store 0 to 1, or 8 or 16 bits
        brightest = shades.max()
        white = next((scale for scale in (1, 2**8 - 1, 2**16 - 1, 2**31) if brightest < 1.5 * scale), 2**32)
    else:
        stated = np.max(tags.get(ExifTags.Base.MaxSampleValue, 0))
        value_bits = bits if unsigned else bits - 1
        white = stated if stated >= max(shades.max(), 255) else 2**value_bits - 1
    shades *= 255 / white
    grey = shades.round(out=shades).clip(0, 255, out=shades).astype(np.uint8)
    inverted = tags.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO
    return Image.fromarray(255 - grey if inverted else grey)
