"""Checking the links, attributes and relations of spans that come in, and bringing them up to date.

An answer that waited in a browser may name an entity that has since been merged or deleted.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from more_itertools import chunked

from annotations.core.limits import LONGEST_ATTRIBUTE
from annotations.core.stored_relations import Place, StoredRelation, retargeted, target_of
from annotations.models import Attribute, AttributeType, Project
from api_base.refusals import Refusal

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

SpanFields = dict[str, Any]
_Span = TypeVar("_Span", bound="DataclassInstance")

_LINKS_AT_ONCE = 500


def has_details(span: SpanFields) -> bool:
    return bool(span.get("link") or span.get("attributes") or span.get("relations"))


def with_current_details(
    project: Project, spans: Sequence[SpanFields], label_ids: Mapping[int, int]
) -> list[SpanFields]:
    """Needs the project's lock. Spans with no details cost no query."""
    if not any(map(has_details, spans)):
        return [dict(span) for span in spans]
    links = current_links(project, {span["link"] for span in spans if span.get("link")})
    defined = _Definitions(project)
    return [
        span
        | {
            "link": links.get(span.get("link", ""), ""),
            "attributes": defined.attributes(span.get("attributes", {})),
            "relations": defined.relations(span.get("relations", []), label_ids),
        }
        for span in spans
    ]


def current_links(project: Project, used: Iterable[str]) -> dict[str, str]:
    """Map each link to the one that stands for it now. A deleted entity that is `used` is restored."""
    current = {}
    for links in chunked(used, _LINKS_AT_ONCE):
        for entity in project.entities.filter(link__in=links).select_related("merged_into"):
            standing = entity.merged_into or entity
            current[entity.link] = standing.link
            if standing.deleted:
                project.entities.filter(pk=standing.pk).update(deleted=False)
        if unknown := set(links) - current.keys():
            raise Refusal(f"The project has no entity with the link {min(unknown)}.")
    return current


def current_spans(project: Project, spans: Sequence[_Span], label_ids: Mapping[int, int]) -> tuple[_Span, ...]:
    """The spans of a whole answer, with their present labels and details. Needs the project's lock."""
    given = [vars(span) for span in spans]
    _check_targets(given)
    up_to_date = with_current_details(project, given, label_ids)
    for fields in up_to_date:
        fields["label"] = label_ids[fields["label"]]
    return tuple(replace(span, **fields) for span, fields in zip(spans, up_to_date, strict=True))


def _check_targets(spans: Sequence[SpanFields]) -> None:
    places = {(span["start"], span["end"], span["label"]) for span in spans}
    for span in spans:
        for relation in span.get("relations", ()):
            target = target_of(relation)
            if target not in places:
                raise Refusal(f"A relation goes to {target[0]} to {target[1]}, where the answer has no such span.")
            if target == (span["start"], span["end"], span["label"]):
                raise Refusal("A relation cannot go from a span to itself.")


class _Definitions:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _attributes(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self._project.attributes.all()}

    @cached_property
    def _relation_labels(self) -> set[str]:
        return set(self._project.relation_labels.values_list("name", flat=True))

    def attributes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A flag that is off and an empty text are the same as no attribute."""
        for name, value in values.items():
            if name not in self._attributes:
                raise Refusal(f"The project has no attribute {name[:40]}.")
            _check_value(self._attributes[name], value)
        tidied = {name: value.strip() if isinstance(value, str) else value for name, value in values.items()}
        return {name: value for name, value in tidied.items() if value}

    def relations(self, relations: Sequence[StoredRelation], label_ids: Mapping[int, int]) -> list[StoredRelation]:
        new_places: dict[Place, Place] = {}
        for relation in relations:
            if relation["label"] not in self._relation_labels:
                raise Refusal(f"The project has no relation label {relation['label']}.")
            start, end, label = target_of(relation)
            new_places[start, end, label] = (start, end, label_ids.get(label, label))
        return retargeted(relations, new_places)


def _check_value(attribute: Attribute, value: object) -> None:
    if attribute.type == AttributeType.FLAG:
        if not isinstance(value, bool):
            raise Refusal(f"The attribute {attribute.name} is a flag, so it takes true or false.")
    elif not isinstance(value, str) or len(value) > LONGEST_ATTRIBUTE or "\0" in value:
        raise Refusal(f"The attribute {attribute.name} takes a text of at most {LONGEST_ATTRIBUTE:,} characters.")
    elif attribute.type == AttributeType.CHOICE and value and value not in attribute.choices:
        raise Refusal(f"The attribute {attribute.name} has no choice {value[:40]}.")
