"""Whether two answers with the same spans also have the same links, attributes and relations."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from formats.annotated import FORMATS
from formats.annotated.documents import Document, Place, Span

DETAIL_FIELDS = frozenset({"link", "attributes", "relations"})
_CHAINS = "chains"  # which spans share a link, whatever the link is
_OWN_FORMATS = ("jsonl", "parquet")
_FORMATS_THAT_NUMBER_LINKS = ("conll-2012",)


def details_stated(documents: Iterable[Document], format_name: str) -> frozenset[str]:
    """The fields of spans that a file speaks of. If another tool's file has no links at all, it may have lost them."""
    if format_name in _OWN_FORMATS:
        return DETAIL_FIELDS | {_CHAINS}
    detailed = [span for document in documents for span in document.spans if span.has_details]
    present = {field for field in DETAIL_FIELDS if any(getattr(span, field) for span in detailed)}
    present.difference_update(FORMATS[format_name].lacks.split())
    if "link" in present:
        present.add(_CHAINS)
    if format_name in _FORMATS_THAT_NUMBER_LINKS:
        present.discard("link")
    return frozenset(present)


def comparable_details(spans: Iterable[Span], fields: Collection[str] = DETAIL_FIELDS) -> list[tuple[object, ...]]:
    """Stored ids are made from this form, so it must not change."""
    details: set[tuple[object, ...]] = set()
    chains = defaultdict(list)
    for span in spans:
        if not span.has_details:
            continue
        place = _folded(span.place)
        if span.link and _CHAINS in fields:
            chains[span.link].append(place)
        if span.link and "link" in fields:
            details.add(("link", place, span.link))
        if "attributes" in fields:
            details.update(("attribute", place, name, value) for name, value in span.attributes if value != "false")
        if "relations" in fields:
            details.update(("relation", place, label, _folded(target)) for label, target in span.relations)
    details.update(("chain", *sorted(places)) for places in chains.values())
    return sorted(details)


def _folded(place: Place) -> tuple[int, int, str]:
    return place.start, place.end, " ".join(place.label.split()).casefold()
