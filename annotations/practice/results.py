"""What someone is shown after a practice page."""

from dataclasses import dataclass

from annotations.core.contents import Content, annotation_contents
from annotations.core.task_kind import kind_of
from annotations.guidelines.reading import RuleInfo, latest_wordings, rule_info
from annotations.models import Status, Task
from annotations.practice.known_answers import known_answer
from annotations.practice.rules_at_issue import rules_at_issue


@dataclass
class PracticeResult:
    given: Content | None  # None for a skip
    right: Content
    score: float
    comment: str
    rules: list[RuleInfo]


def practice_result(task: Task) -> PracticeResult | None:
    """None if the page has stopped being a known answer.

    The rules are those that the adjudicator cited. Failing that, they are those at issue.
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
    rules = rules or rules_at_issue(task.project, given or Content(), right)
    score = kind_of(task.project).answers.score(given, right) if given else 0
    return PracticeResult(given, right, score, gold.comment, list(map(rule_info, rules)))
