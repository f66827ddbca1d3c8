"""Publishing guidelines, and noting who has read them."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Max

from annotations.actions.answers import present_labels
from annotations.actions.locking import locked
from annotations.actions.tasks import membership
from annotations.models import Guidelines, Project, Rule, RuleKind
from api_base.refusals import Conflict, Refusal


@dataclass(frozen=True)
class NewRule:
    kind: RuleKind
    text: str
    examples: list[str]
    label: int | None = None
    number: int | None = None  # None for a new rule


def last_rule_number(project: Project) -> int:
    return int(Rule.objects.filter(guidelines__project=project).aggregate(last=Max("number", default=0))["last"])


def publish_guidelines(
    project: Project, author: User, base_version: int, text: str, rules: list[NewRule], note: str = ""
) -> Guidelines:
    with locked(project) as project:
        if base_version != project.guidelines_version:
            raise Conflict(
                f"Version {project.guidelines_version} was published meanwhile. Copy your changes, and reload."
            )
        labels, last = present_labels(project, [rule.label for rule in rules]), last_rule_number(project)
        kept = [rule.number for rule in rules if rule.number]
        if len(set(kept)) < len(kept) or max(kept, default=0) > last:
            raise Refusal("A rule keeps the number that it was given, and a new one has none until it is published.")
        numbers = iter(range(last + 1, last + 1 + len(rules)))
        rows = [
            Rule(
                number=rule.number or next(numbers),
                label_id=labels[rule.label] if rule.label else None,
                kind=rule.kind,
                text=rule.text,
                examples=rule.examples,
            )
            for rule in rules
        ]
        before = project.guidelines.last()
        if (text, _wording(rows)) == ((before.text, _wording(list(before.rules.all()))) if before else ("", {})):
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


def _wording(rules: list[Rule]) -> dict[int, tuple[object, ...]]:
    return {rule.number: rule.wording for rule in rules}


def note_guidelines_seen(project: Project, user: User, version: int) -> None:
    with locked(project) as project:
        member = membership(project, user)
        member.guidelines_seen = max(member.guidelines_seen, min(version, project.guidelines_version))
        member.save(update_fields=["guidelines_seen"])
