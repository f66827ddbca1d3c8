"""What a release says of links, attributes and relations. A project that has none gets none of this."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from annotations.core.snapshot import Snapshot
from annotations.models import Attribute, RelationLabel
from annotations.span_details.replies import attribute_info, relation_label_info
from formats.annotated.documents import Span
from formats.markdown import markdown_table
from measures.splits import SPLITS


@dataclass
class DetailsInSplit:
    """How many of the gold spans in one split have each link, attribute and relation label."""

    links: Counter[str] = field(default_factory=Counter)
    attributes: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)

    def add(self, spans: Iterable[Span]) -> None:
        for span in spans:
            if span.link:
                self.links[span.link] += 1
            self.attributes.update(name for name, _ in span.attributes)
            self.relations.update(relation.label for relation in span.relations)

    def figures(self) -> dict[str, Any]:
        return {
            "linked_spans": self.links.total(),
            "entities": len(self.links),
            "attributes": dict(sorted(self.attributes.items())),
            "relations": dict(sorted(self.relations.items())),
        }


def describe_details(snapshot: Snapshot, counts: dict[str, DetailsInSplit]) -> dict[str, Any]:
    """For the manifest. `counts` is by split."""
    return {
        "attributes": [asdict(attribute_info(each)) for each in snapshot.attributes],
        "relation_labels": [asdict(relation_label_info(each)) for each in snapshot.relation_labels],
        "entities_linked": len({link for each in counts.values() for link in each.links}),
        "splits": {split: counts[split].figures() for split in SPLITS},
    }


def defined_in(manifest: dict[str, Any]) -> tuple[list[Attribute], list[RelationLabel]]:
    """The attributes and relation labels as the release had them. They are not to be saved."""
    details = manifest.get("details", {})
    attributes = [Attribute(**fields) for fields in details.get("attributes", ())]
    return attributes, [RelationLabel(**fields) for fields in details.get("relation_labels", ())]


def details_section(manifest: dict[str, Any]) -> list[str]:
    """For the data card."""
    if "details" not in manifest:
        return []
    attributes, relation_labels = defined_in(manifest)
    splits = [manifest["details"]["splits"][split] for split in SPLITS]

    def row(title: str, counts: list[int]) -> list[object]:
        return [title, *counts, sum(counts)]

    rows = []
    if entity_count := manifest["details"]["entities_linked"]:
        rows.append(row("Linked spans", [split["linked_spans"] for split in splits]))
        rows.append(["Entities that they name", *(split["entities"] for split in splits), entity_count])
    rows += [row(each.title, [split["attributes"].get(each.name, 0) for split in splits]) for each in attributes]
    rows += [row(each.title, [split["relations"].get(each.name, 0) for split in splits]) for each in relation_labels]
    described = [(each.name, each.values_in_words, each.description) for each in attributes]
    explained = [(each.name, each.description) for each in relation_labels if each.description]
    return [
        "## Links, attributes and relations",
        "Spans with one `link` name one entity. A relation's `from` and `to` are places in its row's `spans`, from 0. "
        "Parquet holds `attributes` and `linked_entities` as JSON text.",
        markdown_table(["", *SPLITS, "all"], rows),
        markdown_table(["Attribute", "Its value", "Description"], described),
        markdown_table(["Relation label", "Description"], explained),
    ]
