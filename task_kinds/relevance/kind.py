"""Relevance: a grade for each result that rankers found for a query. The grades score the rankers."""

from functools import partial

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, AgreementOptions, MachineOutput, Template
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.exports.tables import AnswerTable
from annotations.models import Draw, Project
from annotations.releases.columns import gold_columns
from api_base.refusals import Refusal
from corpus.models import Collection
from formats.datasets import Row
from task_kinds.relevance import NAME
from task_kinds.relevance.api import pool, results
from task_kinds.relevance.grades import Grading, qrels_file
from task_kinds.relevance.templates import GRADES, RELEVANCE
from task_kinds.shared.candidates import CANDIDATE_FIELDS, Candidates, candidate_columns
from task_kinds.shared.categories import CategoryAgreement, CoarseView, positive_names
from task_kinds.shared.judging_files import JudgingRelease, describe_files, judging_exports, judging_files
from task_kinds.shared.one_label import FIXED_LABELS, LABEL_COLUMNS, OneLabel
from task_kinds.shared.tables import table_exports

_TABLE = AnswerTable(candidate_columns(LABEL_COLUMNS))
_QRELS = {f"qrels-{grading}.txt": partial(qrels_file, grading) for grading in Grading}


class _Results(Candidates):
    columns = CANDIDATE_FIELDS

    def collections_for(self, chosen: list[Collection], source: Project | None) -> list[Collection]:
        if source or len(chosen) != 1:
            raise Refusal("A relevance project judges the search of one collection. Choose exactly one.")
        return chosen

    def set_up(self, project: Project) -> None:
        """Nothing: its pool stays empty until an admin adds queries and runs."""


class _Release(JudgingRelease):
    title = "Relevance judgments (below, a page stands for one query and document)"
    table = _TABLE
    gold_columns = dict.fromkeys(CANDIDATE_FIELDS, str) | gold_columns({"label": str, "grade": int})
    own_exports = _QRELS
    file_descriptions = describe_files(
        {
            "qrels-lowest.txt": "TREC qrels: 2 definitely, 1 maybe, 0 not relevant or not poetry; there are also the "
            "highest and the adjudicated grades"
        }
    )

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        assert draw.candidate
        return {"label": answer.label, "grade": GRADES[answer.label], "text": draw.candidate.passage.text}


class Relevance(TaskKind):
    name = NAME
    templates = {"relevance": Template(RELEVANCE, settings={"target": "relevant", "overlap_share": 1})}
    items = _Results()
    labels = FIXED_LABELS
    answers = OneLabel()
    exports = table_exports(_TABLE, partial(judging_files, _QRELS)) | judging_exports(_QRELS)
    release = _Release()
    learner = None
    routes = (*pool.routes, *results.routes)

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        relevant = positive_names(snapshot)
        coarse = CoarseView("Relevant grades merged", lambda name: "relevant" if name in relevant else name)
        return CategoryAgreement(lambda answer: answer.label, coarse)

    def importer(self) -> None:
        return None

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        return {MachineOutput.RANKINGS}

    def books_known_to_models(self, project: Project) -> set[str]:
        return set()
