"""Publishing guidelines, and noting who has read them."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import count

from django.contrib.auth.models import User
from django.db.models import Max

from annotations.core.access import membership
from annotations.core.locking import locked
from annotations.core.task_kind import kind_of
from annotations.models import Guidelines, Project, Rule, RuleKind
from api_base.refusals import Conflict, Refusal


@dataclass(frozen=True)
class NewRule:
    kind: RuleKind
    text: str
    examples: list[str]
    label: int | None = None
    number: int | None = None  # None for a new rule
    linking: bool = False
    attribute: int | None = None
    relation_label: int | None = None


def last_rule_number(project: Project) -> int:
    return int(Rule.objects.filter(guidelines__project=project).aggregate(last=Max("number", default=0))["last"])


def rule_names(numbers: Iterable[int | None]) -> list[str]:
    """Name rules as the editor does. Those with no number yet are "New rule 1", "New rule 2" and so on."""
    new = count(1)
    return [f"Rule {number}" if number else f"New rule {next(new)}" for number in numbers]


def publish_guidelines(
    project: Project, author: User, base_version: int, text: str, rules: list[NewRule], note: str = ""
) -> Guidelines:
    with locked(project) as project:
        if base_version != project.guidelines_version:
            raise Conflict(
                f"Version {project.guidelines_version} was published meanwhile. Copy your changes, and reload."
            )
        labels = {label.pk: label.merged_into_id or label.pk for label in project.labels.all()}
        last = last_rule_number(project)
        _check_subjects(project, rules, labels)
        _check_numbers(rules, last)
        numbers = count(last + 1)
        rows = [
            Rule(
                number=rule.number or next(numbers),
                label_id=labels[rule.label] if rule.label else None,
                linking=rule.linking,
                attribute_id=rule.attribute,
                relation_label_id=rule.relation_label,
                kind=rule.kind,
                text=rule.text,
                examples=rule.examples,
            )
            for rule in rules
        ]
        if _is_unchanged(project.guidelines.last(), text, rows):
            raise Refusal("Nothing has changed, so there is no new version to publish.")

        project.guidelines_version += 1
        project.save(update_fields=["guidelines_version"])
        published = project.guidelines.create(
            version=project.guidelines_version, text=text, note=note, created_by=author
        )
        for row in rows:
            row.guidelines = published
        Rule.objects.bulk_create(rows)
        note_guidelines_seen(project, author, published.version)
        return published


def _check_subjects(project: Project, rules: list[NewRule], label_ids: Container[int]) -> None:
    attribute_ids = set(project.attributes.values_list("pk", flat=True))
    relation_label_ids = set(project.relation_labels.values_list("pk", flat=True))
    for name, rule in zip(rule_names(rule.number for rule in rules), rules, strict=True):
        for noun, subject, known in (
            ("label", rule.label, label_ids),
            ("attribute", rule.attribute, attribute_ids),
            ("relation label", rule.relation_label, relation_label_ids),
        ):
            if subject and subject not in known:
                raise Refusal(f"{name}: its {noun} has been deleted, or is not this project's. Choose another.")
        if sum(map(bool, (rule.label, rule.linking, rule.attribute, rule.relation_label))) > 1:
            raise Refusal(f"{name}: a rule is about only one of a label, linking, an attribute and a relation label.")
        if rule.linking and not kind_of(project).labels.can_have_details:
            raise Refusal(f"{name}: this kind of project has no links.")


def _check_numbers(rules: list[NewRule], last_number: int) -> None:
    for number, times in Counter(rule.number for rule in rules if rule.number).items():
        if number > last_number:
            raise Refusal(f"There is no rule {number}. A new rule has no number until it is published.")
        if times > 1:
            raise Refusal(f"Rule {number} is there {times} times. Keep one, and send the others as new rules.")


def _is_unchanged(before: Guidelines | None, text: str, rules: list[Rule]) -> bool:
    if not before:
        return not text and not rules
    return text == before.text and _wording(rules) == _wording(before.rules.all())


def _wording(rules: Iterable[Rule]) -> dict[int, tuple[object, ...]]:
    return {rule.number: rule.wording for rule in rules}


def note_guidelines_seen(project: Project, user: User, version: int) -> None:
    with locked(project) as project:
        member = membership(project, user)
        member.guidelines_seen = max(member.guidelines_seen, min(version, project.guidelines_version))
        member.save(update_fields=["guidelines_seen"])
