"""What manifests and annotation pages share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from formats.page import Box

Resource = dict[str, Any]

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
MEDIA_TYPE = f'application/ld+json;profile="{CONTEXT}"'


@dataclass(frozen=True)
class Canvas:
    """A page. Boxes on it are in the units of its width and height, whatever the size of its image."""

    id: str
    width: int
    height: int

    def rectangle(self, box: Box) -> tuple[int, int, int, int]:
        """The box's x, y, width and height. It is kept within the canvas, and is never empty."""
        left, top, right, bottom = map(round, box)
        x = min(max(left, 0), self.width - 1)
        y = min(max(top, 0), self.height - 1)
        return x, y, max(1, min(right, self.width) - x), max(1, min(bottom, self.height) - y)

    def fragment(self, box: Box) -> str:
        return "xywh=" + ",".join(map(str, self.rectangle(box)))

    def address_of(self, box: Box) -> str:
        return f"{self.id}#{self.fragment(box)}"


def language_map(text: str, language: str = "none") -> dict[str, list[str]]:
    return {language: [text]}


def annotation_page(page_id: str, annotations: Sequence[Resource]) -> Resource:
    """Each annotation gets an id from its place on the page."""
    items = [{"id": f"{page_id}#{number}", "type": "Annotation"} | each for number, each in enumerate(annotations, 1)]
    return {"@context": CONTEXT, "id": page_id, "type": "AnnotationPage", "items": items}
