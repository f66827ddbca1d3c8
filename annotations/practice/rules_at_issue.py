"""The rules that bear on how a practice answer differs from the right one."""

from dataclasses import dataclass, field

from annotations.core.contents import Content
from annotations.models import Project, Rule
from formats.annotated.documents import Span


@dataclass
class _Differences:
    labels: set[str] = field(default_factory=set)
    linking: bool = False
    attributes: set[str] = field(default_factory=set)
    relation_labels: set[str] = field(default_factory=set)

    def add_details(self, given: Span, right: Span) -> None:
        self.linking |= given.link != right.link
        self.attributes.update(name for name, _ in set(given.attributes) ^ set(right.attributes))
        self.relation_labels.update(label for label, _ in set(given.relations) ^ set(right.relations))

    def concern(self, rule: Rule) -> bool:
        if rule.label:
            return rule.label.name in self.labels
        if rule.attribute:
            return rule.attribute.name in self.attributes
        if rule.relation_label:
            return rule.relation_label.name in self.relation_labels
        return self.linking or not rule.linking


def rules_at_issue(project: Project, given: Content, right: Content) -> list[Rule]:
    """The general rules, and those of whatever differs. The details of a span that was missed differ too."""
    guidelines = project.guidelines.last()
    if not guidelines:
        return []
    differences = _Differences(labels={right.label, *(place.label for place in given.places ^ right.places)})
    given_by_place = {span.place: span for span in given.spans}
    for span in right.spans:
        differences.add_details(given_by_place.get(span.place, Span(*span.place)), span)
    rules = guidelines.rules.select_related("label", "attribute", "relation_label")
    return list(filter(differences.concern, rules))
