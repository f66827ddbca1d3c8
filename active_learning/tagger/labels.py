"""Matching a tagger's own labels to the project's."""

from collections.abc import Iterable

from active_learning.models import EntityModel
from annotations.models import Label, Project

_SYNONYMS = (
    ("per", "person", "persons", "people", "character"),
    ("loc", "location", "place", "gpe"),
    ("org", "organization", "organisation"),
    ("misc", "miscellaneous", "other"),
)


def current_labels(model: EntityModel) -> dict[str, Label]:
    """The project's label for each of the model's, after any renaming or merging. Archived labels are left out."""
    labels = model.project.labels.in_bulk()
    now = {name: labels[labels[pk].merged_into_id or pk] for name, pk in model.label_ids.items() if pk in labels}
    return {name: label for name, label in now.items() if not label.archived}


def ready_labels(project: Project, names: Iterable[str]) -> dict[str, Label]:
    """The project's label for each of a ready tagger's, if it has one of that name or of a common synonym."""
    labels = {
        label.name.casefold(): label.merged_into or label for label in project.labels.select_related("merged_into")
    }
    usable = {name: label for name, label in labels.items() if not (label.archived or label.region)}
    found = {}
    for name in names:
        alike = [name.casefold(), *(word for group in _SYNONYMS if name.casefold() in group for word in group)]
        if matches := [usable[word] for word in alike if word in usable]:
            found[name] = matches[0]
    return found
