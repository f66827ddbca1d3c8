"""Attributes and relation labels as the API shows them."""

from dataclasses import dataclass

from annotations.models import Attribute, AttributeType, RelationLabel


@dataclass
class AttributeInfo:
    id: int
    name: str
    type: AttributeType
    choices: list[str]
    description: str
    archived: bool


@dataclass
class RelationLabelInfo:
    id: int
    name: str
    description: str
    archived: bool


def attribute_info(attribute: Attribute) -> AttributeInfo:
    return AttributeInfo(
        id=attribute.pk,
        name=attribute.name,
        type=AttributeType(attribute.type),
        choices=attribute.choices,
        description=attribute.description,
        archived=attribute.archived,
    )


def relation_label_info(label: RelationLabel) -> RelationLabelInfo:
    return RelationLabelInfo(label.pk, label.name, label.description, label.archived)
