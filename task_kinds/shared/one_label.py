"""Answers that are one label for the whole item."""

from collections.abc import Sequence

from annotations.core.contents import Content, NewContent
from annotations.core.kind_parts import Answers, LabelRules
from annotations.exports.tables import Column
from annotations.models import Status
from api_base.refusals import Refusal
from measures.disputes import Dispute, whole_answer_disputes

WORKBENCH_KEYS = "suchzx"  # skip, undo, comment, help and the like
# For a kind whose labels are its scale of grades. They keep the template's spelling.
FIXED_LABELS = LabelRules(WORKBENCH_KEYS, spell=str.strip, fixed=True, can_be_positive=True)

LABEL_COLUMNS = {
    "label": Column(str, "label", lambda snapshot, label: label and snapshot.labels[label].name),
    "positive": Column(bool, "label", lambda snapshot, label: label and snapshot.labels[label].positive),
}


class OneLabel(Answers):
    takes_label = True
    takes_spans = False
    takes_value = False
    is_one_key_press = True

    def check(self, content: NewContent, status: Status, page_id: int) -> None:
        if (status == Status.LABELLED) != (content.label is not None):
            raise Refusal("Give a label when the status is labelled, and only then.")

    def disputes(self, answers: Sequence[Content]) -> list[Dispute]:
        return whole_answer_disputes(answers)

    def score(self, given: Content, right: Content) -> float:
        return 1 if given == right else 0

    def summary(self, answer: Content) -> str:
        return answer.label
