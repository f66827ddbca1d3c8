"""One version of the guidelines, as a Markdown file."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from annotations.guidelines.reading import rule_as_markdown
from annotations.models import Attribute, Guidelines, Label, RelationLabel, Rule, RuleKind
from formats.markdown import escaped


def as_markdown(
    guidelines: Guidelines,
    labels: Mapping[int, Label],
    attributes: Sequence[Attribute] = (),
    relation_labels: Sequence[RelationLabel] = (),
) -> str:
    """Every attribute and relation label is described, whether or not it has rules."""
    lines = [f"# Guidelines, version {guidelines.version}", "", guidelines.text, ""]
    rules = sorted(guidelines.rules.all(), key=lambda rule: (rule.label_id or 0, rule.kind == RuleKind.IGNORE))
    of_labels = [rule for rule in rules if not rule.is_about_details]
    for label, of_label in groupby(of_labels, key=lambda rule: rule.label_id):
        lines += _section(labels[label].name if label else "All labels", [], of_label)
    if of_linking := [rule for rule in rules if rule.linking]:
        lines += _section("Linking", [], of_linking)
    for attribute in attributes:
        own = [rule for rule in rules if rule.attribute_id == attribute.pk]
        about = [attribute.description, attribute.values_in_words]
        lines += _section(escaped(attribute.title), about, own)
    for relation in relation_labels:
        own = [rule for rule in rules if rule.relation_label_id == relation.pk]
        lines += _section(escaped(relation.title), [relation.description], own)
    return "\n".join(lines)


def _section(heading: str, paragraphs: list[str], rules: Iterable[Rule]) -> list[str]:
    lines = [f"## {heading}", ""]
    for paragraph in filter(None, paragraphs):
        lines += [escaped(paragraph), ""]
    for kind, of_kind in groupby(rules, key=lambda rule: rule.kind):
        lines += [f"### {kind.capitalize()}", ""]
        for rule in of_kind:
            lines += rule_as_markdown(rule)
        lines.append("")
    return lines
