"""What an admin may choose, and what each choice means here. No PyTorch."""

from collections.abc import Iterable
from dataclasses import replace

from django.conf import settings

from active_learning.models import NO_MODEL, EntityModel
from annotations.models import Label, Project
from api_base.refusals import Refusal
from ner_model.recipes import RECIPES, Recipe

_SYNONYMS = (
    ("per", "person", "persons", "people", "character"),
    ("loc", "location", "place", "gpe"),
    ("org", "organization", "organisation"),
    ("misc", "miscellaneous", "other"),
)


def recipe_names() -> list[str]:
    return [*RECIPES, *settings.NER_ENCODERS, NO_MODEL]


def recipe_named(name: str) -> Recipe:
    if name == NO_MODEL or name not in recipe_names():
        raise Refusal("The project has no kind of model to train. Choose one in its settings.")
    return RECIPES.get(name) or replace(RECIPES["default"], encoder=name)


def labels_now(model: EntityModel) -> dict[str, Label]:
    """By the model's own names, through any renaming or merging since. An archived label is left out."""
    labels = model.project.labels.in_bulk()
    now = {name: labels[labels[pk].merged_into_id or pk] for name, pk in model.label_ids.items() if pk in labels}
    return {name: label for name, label in now.items() if not label.archived}


def ready_labels(project: Project, names: Iterable[str]) -> dict[str, Label]:
    """For each of a ready tagger's labels, the project's of that name or of a usual synonym, if it has one."""
    labels = {
        label.name.casefold(): label.merged_into or label for label in project.labels.select_related("merged_into")
    }
    usable = {name: label for name, label in labels.items() if not (label.archived or label.region)}
    found = {}
    for name in names:
        alike = [name.casefold(), *(word for group in _SYNONYMS if name.casefold() in group for word in group)]
        if match := next(filter(None, map(usable.get, alike)), None):
            found[name] = match
    return found
