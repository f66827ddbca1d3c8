"""Page labels: one label for each page. Some labels are positive, and a classifier learns to find their pages."""

from annotations.core.contents import Content
from annotations.core.kind_parts import (
    Agreement,
    AgreementOptions,
    GoldStatement,
    Importer,
    LabelRules,
    Learner,
    MachineOutput,
    Template,
)
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.exports.tables import AnswerTable, Column, answer_columns
from annotations.imports.machine_export import machine_answer_lines
from annotations.models import Draw, Project, SuggestionSource
from annotations.releases.columns import gold_columns
from formats.datasets import Row
from poems.starter import starter_books
from task_kinds.page_labels.importing import page_label_documents
from task_kinds.page_labels.templates import GENRES
from task_kinds.shared.categories import CategoryAgreement, CoarseView, positive_names
from task_kinds.shared.one_label import LABEL_COLUMNS, WORKBENCH_KEYS, OneLabel
from task_kinds.shared.pages import Pages
from task_kinds.shared.tables import TableRelease, table_exports

_TABLE = AnswerTable(answer_columns(LABEL_COLUMNS) | {"suggestions_shown": Column(bool, "suggestions_shown")})


def _in_capitals(typed: str) -> str:
    """Spell a name as the template does: `sheet music` becomes SHEET-MUSIC."""
    return "-".join(typed.upper().replace("_", " ").split())


class _Release(TableRelease):
    title = "Page labels"
    table = _TABLE
    gold_columns = gold_columns({"label": str, "positive": bool})

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        return {"label": answer.label, "positive": answer.label in positive_names(snapshot)}

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return [GoldStatement(gold_row["label"])]


class PageLabels(TaskKind):
    name = "page"
    templates = {"genres": Template(GENRES)}
    items = Pages()
    labels = LabelRules(WORKBENCH_KEYS, spell=_in_capitals, can_be_positive=True)
    answers = OneLabel()
    exports = {**table_exports(_TABLE), "machine-answers.jsonl": machine_answer_lines}
    release = _Release()
    learner = Learner.CLASSIFIER
    routes = ()

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        positive = positive_names(snapshot)
        coarse = CoarseView(f"As {snapshot.project.target} or not", lambda name: name in positive)
        return CategoryAgreement(lambda answer: answer.label, coarse)

    def importer(self) -> Importer:
        return page_label_documents

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        """The poems found say which pages are verse, which is what annotators are asked."""
        return {MachineOutput.POEMS}

    def books_known_to_models(self, project: Project) -> set[str]:
        """Those that the starter learned from, and those in which the classifier has suggested a label."""
        suggested = project.tasks.filter(suggestion_tallies__source=SuggestionSource.MODEL)
        return starter_books(project) | set(suggested.values_list("draw__book__identifier", flat=True))
