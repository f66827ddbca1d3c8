"""A page's image that stays on a library's server."""

from dataclasses import dataclass

from PIL import Image


@dataclass(frozen=True)
class RemoteImage:
    """It is stored with its page as JSON, so the names of its fields are stored data."""

    url: str  # of the whole image. It may be empty if there is a service
    service: str = ""  # the base address of its IIIF image service, if it has one
    version: int = 0  # of that service's Image API: 1, 2 or 3
    level: int = 0  # of its compliance: 0, 1 or 2
    place: list[float] | None = None  # if it fills only part of the page: left, top, right and bottom, from 0 to 1


def on_canvas(picture: Image.Image, image: RemoteImage, canvas_size: tuple[int, int]) -> Image.Image:
    """The picture in the shape of its canvas, in which the words' boxes are measured. The two often differ a little."""
    scale = max(picture.size) / max(canvas_size)
    width, height = (max(1, round(side * scale)) for side in canvas_size)
    if not image.place:
        fits = abs(picture.width - width) <= 1 and abs(picture.height - height) <= 1
        return picture if fits else picture.resize((width, height), Image.Resampling.LANCZOS)
    left, top, right, bottom = (
        round(share * side) for share, side in zip(image.place, (width, height) * 2, strict=True)
    )
    page = Image.new("RGB", (width, height), "white")
    page.paste(picture.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.LANCZOS), (left, top))
    return page
