"""Whether a project's models begin as the starter poetry finder, and what they have then learned already."""

from annotations.models import Project
from poems.verse_regions import POETRY_NAMES
from poetry_model.finder.network import starter


def looks_for_poetry(project: Project) -> bool:
    """Its models are then finders of verse lines. Any other hunt has a forest on whole pages."""
    return any(label.name.casefold() in POETRY_NAMES for label in project.labels.filter(positive=True))


def starter_books(project: Project) -> set[str]:
    """The identifiers of the books that its models have learned from the start."""
    return set(starter().card["books"]) if looks_for_poetry(project) else set()
