"""Which projects begin with the starter poetry finder, and which books it was trained on."""

from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import Project
from poems.verse_regions import POETRY_NAMES
from poetry_model.finder.network import starter


def looks_for_poetry(project: Project) -> bool:
    """If so, its models are finders of verse lines. Any other page project trains a random forest on whole pages."""
    if kind_of(project).learner == Learner.FINDER:
        return True
    return any(label.name.casefold() in POETRY_NAMES for label in project.labels.filter(positive=True))


def starter_books(project: Project) -> set[str]:
    """The identifiers of the books that the project's models know through the starter, and so cannot be tested on."""
    return set(starter().card["books"]) if looks_for_poetry(project) else set()
