"""Spans: any number of labelled stretches of a page's text, which may nest and cross. A tagger learns from them."""

from django.db.models import Q

from annotations.agreement.export import agreement_json
from annotations.core.kind_parts import (
    Agreement,
    AgreementOptions,
    Importer,
    LabelRules,
    Learner,
    MachineOutput,
    Template,
)
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.imports.machine_export import machine_answer_lines
from annotations.models import DrawState, Project, SuggestionSource
from poems.project_parts import PoemsAsPart
from retrieval.search.project_parts import ResultsAsPart
from task_kinds.shared.pages import Pages
from task_kinds.spans import NAME
from task_kinds.spans.agreement import SpanAgreement
from task_kinds.spans.answers import SpanAnswers
from task_kinds.spans.exports import SPAN_EXPORTS
from task_kinds.spans.iiif import api as iiif
from task_kinds.spans.importing import span_documents
from task_kinds.spans.release import SpanRelease
from task_kinds.spans.templates import NOVEL_CHARACTERS, POETRY_ENTITIES


def _as_typed(typed: str) -> str:
    """Taggers care how their labels are spelt, so only the spaces are tidied."""
    return " ".join(typed.split())


class Spans(TaskKind):
    name = NAME
    templates = {
        "poetry-entities": Template(POETRY_ENTITIES),
        "novel-characters": Template(NOVEL_CHARACTERS),
        "spans": Template(),
    }
    items = Pages(only=~Q(text=""), may_follow=True, parts=[PoemsAsPart(), ResultsAsPart()])
    labels = LabelRules(
        "suchzjkanqyb0", spell=_as_typed, can_be_regions=True, can_have_details=True, keyed_by_initial=True
    )
    answers = SpanAnswers()
    exports = {**SPAN_EXPORTS, "agreement.json": agreement_json, "machine-answers.jsonl": machine_answer_lines}
    release = SpanRelease()
    learner = Learner.TAGGER
    routes = iiif.routes

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        return SpanAgreement(snapshot, options)

    def importer(self) -> Importer:
        return span_documents

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        """The poems found say which lines are verse, which matters only if whole lines are marked."""
        marks_lines = any(label.region for label in project.labels.all())
        return {MachineOutput.NAMES, MachineOutput.POEMS} if marks_lines else {MachineOutput.NAMES}

    def books_known_to_models(self, project: Project) -> set[str]:
        """The books in which a model chose a page, or suggested spans."""
        influenced = Q(model_version__isnull=False) | Q(tasks__suggestion_tallies__source=SuggestionSource.MODEL)
        return set(project.draws.filter(influenced, state=DrawState.SERVED).values_list("book__identifier", flat=True))
