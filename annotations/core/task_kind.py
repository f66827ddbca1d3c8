"""The `TaskKind` protocol. Shared code asks a project's kind through it, and never asks which kind that is."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from django.core.exceptions import ImproperlyConfigured
from django.urls import URLPattern
from more_itertools import duplicates_everseen

from annotations.core.contents import NewContent
from annotations.core.items import Items, asks_about_pages
from annotations.core.kind_parts import (
    Agreement,
    AgreementOptions,
    Answers,
    Export,
    Importer,
    LabelRules,
    Learner,
    MachineOutput,
    ReleaseFiles,
    Template,
)
from annotations.core.kind_table import kinds_by_name
from annotations.core.parts import refuse_spans_outside
from annotations.core.snapshot import Snapshot
from annotations.models import Project, Status
from api_base.refusals import Refusal


class TaskKind(Protocol):
    """Subclass it, give every part, and add the class to the setting `TASK_KINDS`."""

    name: str  # stored with each project, so it never changes
    templates: Mapping[str, Template]  # by the name that makes a project of this kind
    items: Items
    labels: LabelRules
    answers: Answers
    exports: Mapping[str, Export]  # by file name
    release: ReleaseFiles
    learner: Learner | None
    routes: Sequence[URLPattern]  # its own API routes, under `projects/<id>/`

    @abstractmethod
    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        """Return what counts the agreement for one report."""

    @abstractmethod
    def importer(self) -> Importer | None:
        """None if its answers cannot be imported from files."""

    @abstractmethod
    def hidden_results(self, project: Project) -> set[MachineOutput]:
        """The machines' results that would sway the project's annotators, and so are hidden from them."""

    @abstractmethod
    def books_known_to_models(self, project: Project) -> set[str]:
        """The identifiers of the books that the project's models know already. They must go to train."""


def kind_of(project: Project) -> TaskKind:
    kind: TaskKind = kinds_by_name()[project.kind]
    return kind


def all_kinds() -> list[TaskKind]:
    return list(kinds_by_name().values())


def kind_names(where: Callable[[TaskKind], bool] = lambda _: True) -> list[str]:
    return [kind.name for kind in all_kinds() if where(kind)]


def kinds_by_template() -> dict[str, TaskKind]:
    """The first template is the default one."""
    return {template: kind for kind in all_kinds() for template in kind.templates}


def check_content(project: Project, content: NewContent, status: Status, page_id: int) -> None:
    """Refuse an answer or a gold answer that does not suit the project's kind."""
    answers = kind_of(project).answers
    if content.label is not None and not answers.takes_label:
        raise Refusal("An answer in this project takes no label for the whole page.")
    if content.spans and not answers.takes_spans:
        raise Refusal("An answer in this project takes no spans.")
    if content.value is not None and not answers.takes_value:
        raise Refusal("An answer in this project takes no value.")
    answers.check(content, status, page_id)
    if status == Status.LABELLED:  # a draft or a skip says nothing of the page, and keeps whatever was marked
        refuse_spans_outside(project, content, page_id)


def has_positive_pages(project: Project) -> bool:
    """Whether its labels sort whole pages into positive ones and the rest."""
    return asks_about_pages(project) and kind_of(project).labels.can_be_positive


def check_kinds(kinds: Sequence[TaskKind]) -> None:
    """Run at start-up. Python refuses a class that lacks a method, but not one that lacks an attribute."""
    for kind in kinds:
        _require_attributes(kind)
        for part in (kind.items, kind.answers, kind.release):
            _require_attributes(part)
    templates = [template for kind in kinds for template in kind.templates]
    if repeated := sorted(set(duplicates_everseen(templates))):
        raise ImproperlyConfigured(f"Two task kinds have a template named {repeated[0]}.")


def _require_attributes(part: object) -> None:
    """All that its protocol and its other base classes declare."""
    declared = [name for base in type(part).__mro__ for name in inspect.get_annotations(base)]
    if missing := [name for name in declared if not hasattr(part, name)]:
        raise ImproperlyConfigured(f"{type(part).__name__} lacks these parts: {', '.join(missing)}")
