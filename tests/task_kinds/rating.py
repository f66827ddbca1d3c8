"""Ratings: each page gets a number from 1 to 5. This kind shows that a new one needs only a file and a line."""

from annotations.core.kind_parts import Answers, LabelRules, Mark, Template
from annotations.core.task_kind import TaskKind
from annotations.exports.tables import AnswerTable, Column, answer_columns
from annotations.models import Status
from annotations.releases.columns import gold_columns
from api_base.refusals import Refusal
from measures.disputes import disputes_on_the_whole
from task_kinds.shared.categories import CategoryAgreement
from task_kinds.shared.pages import Pages
from task_kinds.shared.tables import TableRelease, table_exports

TABLE = AnswerTable(answer_columns({"rating": Column(int, "value")}))


class RatingAnswers(Answers):
    takes_label = False
    takes_spans = False
    takes_value = True
    is_one_act = True

    def check(self, content, status, page_id):
        if status == Status.LABELLED:
            if type(content.value) is not int or not 1 <= content.value <= 5:
                raise Refusal("A rating is a whole number from 1 to 5.")
        elif content.value is not None:
            raise Refusal("A skip or an undo has no rating.")

    def disputes(self, answers):
        return disputes_on_the_whole(answers)

    def score(self, given, right):
        return 1 - abs(given.value - right.value) / 4

    def summary(self, answer):
        return str(answer.value)


class RatingRelease(TableRelease):
    title = "Ratings"
    table = TABLE
    gold_columns = gold_columns({"rating": int})

    def gold_fields(self, snapshot, draw, answer):
        return {"rating": answer.value}

    def marks(self, gold_row):
        return [Mark(str(gold_row["rating"]))]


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

    def agreement(self, snapshot, question):
        return CategoryAgreement(lambda answer: str(answer.value))

    def importer(self):
        return None

    def hidden_results(self, project):
        return set()

    def books_known_to_models(self, project):
        return set()
