"""Ratings: each page gets a number from 1 to 5. This kind shows that a new one needs only a file and a line."""

from collections.abc import Sequence

from annotations.core.contents import Content, NewContent
from annotations.core.kind_parts import (
    Agreement,
    AgreementOptions,
    Answers,
    GoldStatement,
    LabelRules,
    MachineOutput,
    Template,
)
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import TaskKind
from annotations.exports.tables import AnswerTable, Column, answer_columns
from annotations.models import Draw, Project, Status
from annotations.releases.columns import gold_columns
from api_base.refusals import Refusal
from formats.datasets import Row
from measures.disputes import Dispute, whole_answer_disputes
from task_kinds.shared.categories import CategoryAgreement
from task_kinds.shared.pages import Pages
from task_kinds.shared.tables import TableRelease, table_exports

TABLE = AnswerTable(answer_columns({"rating": Column(int, "value")}))


class RatingAnswers(Answers):
    takes_label = False
    takes_spans = False
    takes_value = True
    is_one_key_press = True

    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        if status == Status.LABELLED:
            if type(content.value) is not int or not 1 <= content.value <= 5:
                raise Refusal("A rating is a whole number from 1 to 5.")
        elif content.value is not None:
            raise Refusal("A skip or an undo has no rating.")

    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        return whole_answer_disputes(answers)

    def score(self, given: Content, right: Content) -> float:
        return float(1 - abs(given.value - right.value) / 4)

    def summary(self, answer: Content) -> str:
        return str(answer.value)


class RatingRelease(TableRelease):
    title = "Ratings"
    table = TABLE
    gold_columns = gold_columns({"rating": int})

    def gold_fields(self, snapshot: Snapshot, draw: Draw, answer: Content) -> Row:
        return {"rating": answer.value}

    def statements(self, gold_row: Row) -> list[GoldStatement]:
        return [GoldStatement(str(gold_row["rating"]))]


class Rating(TaskKind):
    name = "rating"
    templates = {"rating": Template()}
    items = Pages()
    labels = LabelRules(reserved_keys="12345", spell=str.strip, fixed=True)
    answers = RatingAnswers()
    exports = table_exports(TABLE)
    release = RatingRelease()
    learner = None
    routes = ()

    def agreement(self, snapshot: Snapshot, options: AgreementOptions) -> Agreement:
        return CategoryAgreement(lambda answer: str(answer.value))

    def importer(self) -> None:
        return None

    def hidden_results(self, project: Project) -> set[MachineOutput]:
        return set()

    def books_known_to_models(self, project: Project) -> set[str]:
        return set()
