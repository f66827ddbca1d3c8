"""Checking the links, attributes and relations of spans that come in, and bringing them up to date.

An answer that waited in a browser may name an entity that has since been merged or deleted, or an attribute, a choice
or a relation label that has been renamed or removed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from django.contrib.auth.models import User
from django.utils import timezone
from more_itertools import chunked

from annotations.core.access import READERS
from annotations.core.limits import LONGEST_ATTRIBUTE
from annotations.core.stored_relations import Place, StoredRelation, retargeted, target_of
from annotations.models import Attribute, AttributeType, Definition, Entity, Membership, Project, RelationLabel, Span
from api_base.refusals import Refusal

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

SpanFields = dict[str, Any]
_Span = TypeVar("_Span", bound="DataclassInstance")

_LINKS_AT_ONCE = 500


def has_details(span: SpanFields) -> bool:
    return bool(span.get("link") or span.get("attributes") or span.get("relations"))


def with_current_details(
    project: Project, spans: Sequence[SpanFields], label_ids: Mapping[int, int], annotator: int | None = None
) -> list[SpanFields]:
    """Needs the project's lock. Spans with no details cost no query."""
    if not any(map(has_details, spans)):
        return [dict(span) for span in spans]
    links = current_links(project, {span["link"] for span in spans if span.get("link")}, annotator)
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


def current_links(project: Project, used: Iterable[str], annotator: int | None = None) -> dict[str, str]:
    """Map each link to the one that stands for it now. A deleted entity that is `used` is restored."""
    current = {}
    for links in chunked(used, _LINKS_AT_ONCE):
        for entity in project.entities.filter(link__in=links).select_related("merged_into"):
            standing = entity.merged_into or entity
            if annotator and standing.only_imported and not _may_know_of(standing, annotator):
                continue
            current[entity.link] = standing.link
            if standing.deleted:
                project.entities.filter(pk=standing.pk).update(deleted=False, changed_at=timezone.now())
        if unknown := set(links) - current.keys():
            raise Refusal(f"The project has no entity with the link {min(unknown)}.")
    return current


def _may_know_of(entity: Entity, user: int) -> bool:
    """An imported link, such as Q90, can be guessed. To accept it would show that an imported answer has it."""
    own_spans = Span.objects.filter(label__project=entity.project_id, annotation__task__annotator=user)
    return (
        entity.own_descriptions.filter(user=user).exists()
        or User.objects.filter(pk=user, is_superuser=True).exists()
        or Membership.objects.filter(project=entity.project_id, user=user, role__in=READERS).exists()
        or own_spans.filter(link=entity.link).exclude(link="").exists()
    )


def current_spans(
    project: Project, spans: Sequence[_Span], label_ids: Mapping[int, int], annotator: int | None = None
) -> tuple[_Span, ...]:
    """The spans of a whole answer, with their present labels and details. Needs the project's lock."""
    given = [vars(span) for span in spans]
    _check_targets(given)
    up_to_date = with_current_details(project, given, label_ids, annotator)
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
    """A name or a choice is also found as it was before a rename or a deletion."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _attributes(self) -> list[Attribute]:
        return list(Attribute.with_deleted.filter(project=self._project).order_by("deleted", "-pk"))

    @cached_property
    def _relation_labels(self) -> list[RelationLabel]:
        return list(RelationLabel.with_deleted.filter(project=self._project).order_by("deleted", "-pk"))

    def attributes(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """A flag that is off and an empty text are the same as no attribute."""
        current = {}
        for name, given in values.items():
            attribute, value = self._attribute_taking(name, given.strip() if isinstance(given, str) else given)
            if value and (name == attribute.name or attribute.name not in values):
                current[_name_once_restored(attribute)] = value
        return current

    def _attribute_taking(self, name: str, value: object) -> tuple[Attribute, object]:
        """The name of a deleted attribute may have gone to a new one. Then the value tells which is meant."""
        refusals = []
        for attribute in self._attributes:
            if attribute.answers_to(name):
                try:
                    return attribute, _current_value(attribute, value)
                except Refusal as refusal:
                    refusals.append(refusal)
        raise refusals[0] if refusals else Refusal(f"The project has no attribute {name[:40]}.")

    def relations(self, relations: Sequence[StoredRelation], label_ids: Mapping[int, int]) -> list[StoredRelation]:
        new_places: dict[Place, Place] = {}
        for start, end, label in map(target_of, relations):
            new_places[start, end, label] = (start, end, label_ids.get(label, label))
        renamed = [StoredRelation(label=self._relation_label(each["label"]), to=each["to"]) for each in relations]
        return retargeted(renamed, new_places)

    def _relation_label(self, name: str) -> str:
        for label in self._relation_labels:
            if label.answers_to(name):
                return _name_once_restored(label)
        raise Refusal(f"The project has no relation label {name}.")


def _name_once_restored(definition: Definition) -> str:
    """One that was deleted comes back archived."""
    if definition.deleted:
        definition.deleted = False
        definition.archived = True
        definition.save(update_fields=["deleted", "archived"])
    return definition.name


def _current_value(attribute: Attribute, value: object) -> object:
    if attribute.type == AttributeType.FLAG:
        if not isinstance(value, bool):
            raise Refusal(f"The attribute {attribute.name} is a flag, so it takes true or false.")
        return value
    if not isinstance(value, str) or len(value) > LONGEST_ATTRIBUTE or "\0" in value:
        raise Refusal(f"The attribute {attribute.name} takes a text of at most {LONGEST_ATTRIBUTE:,} characters.")
    if attribute.type == AttributeType.TEXT or not value:
        return value
    if choice := attribute.current_choice(value):
        return choice
    raise Refusal(f"The attribute {attribute.name} has no choice {value[:40]}.")
