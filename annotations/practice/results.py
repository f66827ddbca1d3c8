"""What someone is shown after a practice page."""

from dataclasses import dataclass

from annotations.core.contents import Content, annotation_contents
from annotations.core.task_kind import kind_of
from annotations.guidelines.reading import RuleInfo, latest_wordings, rule_info
from annotations.models import Status, Task
from annotations.practice.known_answers import known_answer


@dataclass
class PracticeResult:
    given: Content | None  # None for a skip
    right: Content
    score: float
    comment: str
    rules: list[RuleInfo]


def practice_result(task: Task) -> PracticeResult | None:
    """None if the page has stopped being a known answer.

    The rules are those that the adjudicator cited. Failing that, they are the general rules and those of the
    labels at issue.
    """
    gold = task.draw.gold
    right = known_answer(task.project, task.draw_id)
    if not gold or not right:
        return None
    answer = task.latest
    assert answer
    labels = task.project.labels.in_bulk()
    given = annotation_contents(labels, [answer.pk])[answer.pk] if answer.status == Status.LABELLED else None
    wordings = latest_wordings(task.project_id)
    rules = [wordings[number] for number in sorted({each.rule for each in gold.decisions.all() if each.rule})]
    guidelines = None if rules else task.project.guidelines.last()
    if guidelines:
        differing_spans = right.spans ^ given.spans if given else right.spans
        names = {right.label, *(span.label for span in differing_spans)}
        rules = [rule for rule in guidelines.rules.all() if not rule.label_id or labels[rule.label_id].name in names]
    score = kind_of(task.project).answers.score(given, right) if given else 0
    return PracticeResult(given, right, score, gold.comment, list(map(rule_info, rules)))
