"""Adding, changing and deleting a project's attributes and relation labels."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from annotations.core.locking import locked
from annotations.core.task_kind import kind_of
from annotations.models import Attribute, AttributeType, Definition, Project, RelationLabel
from annotations.span_details.choices import set_choices
from annotations.span_details.naming import checked_name, set_name
from annotations.span_details.uses import rename_attribute_uses, rename_relation_uses, use_of
from api_base.refusals import Conflict, Refusal
from operations.recording import record
from operations.steps import Undone

MOST_DEFINITIONS: dict[type[Definition], int] = {Attribute: 50, RelationLabel: 100}
TABLES: dict[str, type[Definition]] = {table.noun: table for table in MOST_DEFINITIONS}

_Definition = TypeVar("_Definition", bound=Definition)


def refuse_unless_details_are_possible(project: Project) -> None:
    if not kind_of(project).labels.can_have_details:
        raise Refusal("Only a span project can have links, attributes and relations.")


def add_attribute(project: Project, name: str, choices: Sequence[str] = (), **fields: Any) -> Attribute:
    attribute = Attribute(project=project, **fields)
    set_choices(attribute, choices, {})
    return _add(attribute, name)


def add_relation_label(project: Project, name: str, **fields: Any) -> RelationLabel:
    return _add(RelationLabel(project=project, **fields), name)


def _add(definition: _Definition, name: str) -> _Definition:
    refuse_unless_details_are_possible(definition.project)
    with locked(definition.project):
        _refuse_if_full(definition)
        set_name(definition, checked_name(name, definition.noun))
        definition.save()
    return definition


def _refuse_if_full(definition: Definition) -> None:
    table = type(definition)
    if table.objects.filter(project=definition.project).count() >= MOST_DEFINITIONS[table]:
        raise Refusal(f"A project may have at most {MOST_DEFINITIONS[table]} {table.noun}s.")


def update_attribute(
    attribute: Attribute,
    choices: Sequence[str] | None = None,
    renamed_choices: Mapping[str, str] | None = None,
    **changes: Any,
) -> Attribute:
    """A new name, or a choice's, reaches every answer, gold answer and draft."""
    with locked(attribute.project) as project:
        attribute = get_object_or_404(project.attributes, pk=attribute.pk)
        old_name = attribute.name
        _check_new_type(attribute, changes.get("type", attribute.type))
        _change(attribute, changes)
        renames = set_choices(attribute, choices, renamed_choices or {})
        attribute.save()
        if renames or attribute.name != old_name:
            rename_attribute_uses(project, old_name, attribute.name, renames)
    return attribute


def _check_new_type(attribute: Attribute, new_type: str) -> None:
    if new_type != attribute.type and (attribute.type, new_type) != (AttributeType.CHOICE, AttributeType.TEXT):
        raise Refusal(f"A {attribute.type} cannot become a {new_type}, since its answers might not fit. Add another.")


def update_relation_label(label: RelationLabel, **changes: Any) -> RelationLabel:
    """A new name reaches every answer, gold answer and draft."""
    with locked(label.project) as project:
        label = get_object_or_404(project.relation_labels, pk=label.pk)
        old_name = label.name
        _change(label, changes)
        label.save()
        if label.name != old_name:
            rename_relation_uses(project, old_name, label.name)
    return label


def _change(definition: Definition, changes: Mapping[str, Any]) -> None:
    for field, value in changes.items():
        if field != "name":
            setattr(definition, field, value)
        elif value != definition.name:
            set_name(definition, checked_name(value, definition.noun))


def delete_definition(definition: Definition, by: User) -> None:
    """Hide an unused one. Its row stays, since an answer that is not yet saved may use it."""
    with locked(definition.project) as project:
        definition = get_object_or_404(type(definition).objects, pk=definition.pk)
        if use := use_of(definition):
            raise Conflict(f"{definition.name} is used {use}. Archive it instead.")
        definition.deleted = True
        definition.save()
        summary = f"Deleted the {definition.noun} {definition.name}."
        operation = record(project.job_subject, "delete_definition", summary, by)
        before = {"name": definition.name, "archived": definition.archived}
        operation.add_step("definition_deleted", noun=definition.noun, definition_id=definition.pk, before=before)


def undelete_definition(noun: str, definition_id: int, before: dict[str, Any]) -> Undone:
    rows = TABLES[noun].with_deleted
    with locked(rows.get(pk=definition_id).project):
        definition = rows.get(pk=definition_id)
        if definition.deleted:  # otherwise a late answer has brought it back, under the name that it has now
            _refuse_if_full(definition)
            set_name(definition, before["name"])
        definition.deleted = False
        definition.archived = before["archived"]
        definition.save()
    return Undone()
