"""Preference: which of two relevant results answers a query better. It follows a relevance project."""

from functools import partial

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, AgreementOptions, MachineOutput, Template
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.exports.tables import AnswerTable, Column
from annotations.models import Draw, Project, Role
from annotations.people.members import join_project
from annotations.releases.columns import gold_columns
from api_base.refusals import Refusal
from corpus.models import Collection
from formats.datasets import Row
from task_kinds import relevance
from task_kinds.preference import NAME, api
from task_kinds.preference.templates import PREFERENCE
from task_kinds.shared.candidates import CANDIDATE_FIELDS, Candidates, candidate_columns, owner_of_queries
from task_kinds.shared.categories import CategoryAgreement
from task_kinds.shared.judging_files import JudgingRelease, describe_files, judging_exports, judging_files
from task_kinds.shared.one_label import FIXED_LABELS, LABEL_COLUMNS, OneLabel
from task_kinds.shared.preferences import preferences_file
from task_kinds.shared.tables import table_exports

_FIELDS = CANDIDATE_FIELDS | {"rival": "candidate__rival__name"}
_TABLE = AnswerTable(candidate_columns(LABEL_COLUMNS) | {"rival": Column(str, "task__draw__candidate__rival__name")})
_PREFERENCES = {"preferences.txt": preferences_file}


class _Pairs(Candidates):
    columns = _FIELDS

    def collections_for(self, chosen: list[Collection], source: Project | None) -> list[Collection]:
        if chosen or not source or source.kind != relevance.NAME:
            raise Refusal("In place of collections, a preference project must take a relevance project's positives.")
        return list(source.collections.all())

    def set_up(self, project: Project) -> None:
        """The same people go on to compare what they graded."""
        for member in owner_of_queries(project).memberships.filter(active=True, user__is_active=True):
            join_project(project, member.user, Role(member.role))


class _Release(JudgingRelease):
    title = "Side-by-side preferences (below, a page stands for one query and pair)"
    table = _TABLE
    gold_columns = dict.fromkeys(_FIELDS, str) | gold_columns({"label": str}) | {"rival_text": str}
    own_exports = _PREFERENCES
    file_descriptions = describe_files({"preferences.txt": "A query, the better document and the worse"})

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        pair = draw.candidate
        assert pair and pair.rival  # noqa: PT018
        return {"label": answer.label, "text": pair.passage.text, "rival_text": pair.rival.text}


class Preference(TaskKind):
    name = NAME
    templates = {"preference": Template(PREFERENCE, settings={"overlap_share": 1})}
    items = _Pairs()
    labels = FIXED_LABELS
    answers = OneLabel()
    exports = table_exports(_TABLE, partial(judging_files, _PREFERENCES)) | judging_exports(_PREFERENCES)
    release = _Release()
    learner = None
    routes = api.routes

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        return CategoryAgreement(lambda answer: answer.label)

    def importer(self) -> None:
        return None

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        return {MachineOutput.RANKINGS}

    def books_known_to_models(self, project: Project) -> set[str]:
        return set()
