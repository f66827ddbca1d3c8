"""One version of the guidelines, as a Markdown file."""

from collections.abc import Mapping
from itertools import groupby

from annotations.guidelines.reading import rule_as_markdown
from annotations.models import Guidelines, Label, RuleKind


def as_markdown(guidelines: Guidelines, labels: Mapping[int, Label]) -> str:
    lines = [f"# Guidelines, version {guidelines.version}", "", guidelines.text, ""]
    rules = sorted(guidelines.rules.all(), key=lambda rule: (rule.label_id or 0, rule.kind == RuleKind.IGNORE))
    for label, of_label in groupby(rules, key=lambda rule: rule.label_id):
        lines += [f"## {labels[label].name if label else 'All labels'}", ""]
        for kind, of_kind in groupby(of_label, key=lambda rule: rule.kind):
            lines += [f"### {kind.capitalize()}", ""]
            for rule in of_kind:
                lines += rule_as_markdown(rule)
            lines.append("")
    return "\n".join(lines)
