"""Reading a gold row of spans back, so that two releases can be compared."""

from collections.abc import Iterator

from annotations.core.kind_parts import GoldStatement
from annotations.models import Attribute, RelationLabel
from formats.annotated.native_details import ENTITIES
from formats.datasets import Row


def span_statements(row: Row) -> Iterator[GoldStatement]:
    """One for each span, and for each link, attribute and relation."""
    spans = row["spans"]
    for span in spans:
        extent = (span["start"], span["end"])
        yield GoldStatement(span["label"], *extent)
        if link := span.get("link"):
            name = row[ENTITIES].get(link, {}).get("name", link)
            yield GoldStatement("Link", *extent, value=link, shown=link if name == link else f"{name} [{link}]")
        for name, value in span.get("attributes", {}).items():
            text = "" if value is True else value
            yield GoldStatement(Attribute(name=name).title, *extent, value=text, shown=text)
    for relation in row.get("relations", ()):
        source = spans[relation["from"]]
        target = spans[relation["to"]]
        yield GoldStatement(
            RelationLabel(name=relation["label"]).title,
            source["start"],
            source["end"],
            value=f"{target['start']}-{target['end']}",
            shown=row["text"][target["start"] : target["end"]],
        )
