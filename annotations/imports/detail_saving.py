"""Making the attributes, choices, relation labels and entities that an import needs, and taking them back."""

from django.contrib.auth.models import User

from annotations.authorities.actions import add_imported_entities
from annotations.authorities.descriptions import Description
from annotations.authorities.steps import switch_on_links
from annotations.core.locking import locked
from annotations.imports.detail_fitting import DetailFitter
from annotations.imports.detail_planning import DetailPlan
from annotations.models import Attribute, AttributeType, Definition, Project, RelationLabel
from annotations.span_details.actions import TABLES, add_attribute, add_relation_label, update_attribute
from annotations.span_details.uses import use_of, used_choices
from formats.annotated.documents import Entity
from operations.models import Operation
from operations.steps import Undone, kept, taken_back


def save_details(project: Project, plan: DetailPlan, by: User, operation: Operation) -> None:
    """Whatever someone has made since the plan is not made again."""
    if plan.spellings or plan.choices:
        with locked(project) as project:
            _add_definitions(project, plan, operation)
    described = {link: _description(entity) for link, entity in plan.new_entities().items()}
    add_imported_entities(project, described, operation, by)
    if plan.has_links:
        with locked(project) as project:
            switch_on_links(project, operation)


def _description(entity: Entity) -> Description:
    return Description(entity.name, list(entity.aliases), entity.type, entity.note, list(entity.outside_ids))


def _add_definitions(project: Project, plan: DetailPlan, operation: Operation) -> None:
    present = DetailFitter(project)
    attributes = [each for each in plan.new_attributes() if not present.attribute_named(each.name)]
    labels = [name for name in plan.names_of(RelationLabel.noun) if not present.relation_label_named(name)]
    added: list[Definition] = [add_attribute(project, each.name, each.choices, type=each.type) for each in attributes]
    added += [add_relation_label(project, name) for name in labels]
    for definition in added:
        operation.add_step("definition_added", noun=definition.noun, definition_id=definition.pk)
    for attribute in project.attributes.filter(pk__in=[each.pk for each in plan.choices], type=AttributeType.CHOICE):
        choices = sorted(each for each in plan.choices[attribute] if not attribute.current_choice(each))
        update_attribute(attribute, [*attribute.choices, *choices])
        operation.add_step("choices_added", attribute_id=attribute.pk, choices=choices)


def remove_added_definition(noun: str, definition_id: int) -> Undone:
    rows = TABLES[noun].objects.filter(pk=definition_id)
    definition = rows.first()
    if not definition:
        return Undone()
    with locked(definition.project):
        if any(map(use_of, rows.all())):  # read again, since it may have been renamed before the lock was had
            return kept(noun)
        rows.update(deleted=True)
    return taken_back(noun)


def remove_added_choices(attribute_id: int, choices: list[str]) -> Undone:
    rows = Attribute.objects.filter(pk=attribute_id, type=AttributeType.CHOICE)
    attribute = rows.first()
    if not attribute:
        return Undone()
    undone = Undone()
    with locked(attribute.project):
        attribute.refresh_from_db()
        added = {attribute.current_choice(choice) for choice in choices} & set(attribute.choices)
        unused = added - used_choices(attribute)
        if remaining := [choice for choice in attribute.choices if choice not in unused]:
            update_attribute(attribute, remaining)
            undone.taken_back["choice"] = len(unused)
        undone.kept["choice"] = len(added) - undone.taken_back["choice"]
    return undone
