"""What sources can be scored on: all labels, one of them, or whether a page is positive."""

from dataclasses import dataclass

from active_learning.evidence.marks import POSITIVE
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import has_positive_pages, kind_of


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    labels: frozenset[int]
    unit: str  # what is counted: page, span or line


def measures_of(snapshot: Snapshot) -> list[Measure]:
    """The usual one comes first. Regions are counted by lines, and so are kept out of the total of spans."""
    project = snapshot.project
    labels = [label for label in snapshot.labels.values() if not (label.archived or label.merged_into_id)]
    unit = "span" if kind_of(project).answers.takes_spans else "page"
    measures = []
    if has_positive_pages(project) and any(label.positive for label in labels):
        measures.append(Measure("positive", f"Pages with {project.target}", frozenset({POSITIVE}), "page"))
    pooled = [label for label in labels if not label.region] or labels
    name = "All labels" if len(pooled) == len(labels) else "All labels but regions"
    measures.append(
        Measure("all", name, frozenset(label.pk for label in pooled), "line" if pooled and pooled[0].region else unit)
    )
    for label in labels:
        name = f"{label.name}, by lines" if label.region else label.name
        measures.append(Measure(str(label.pk), name, frozenset({label.pk}), "line" if label.region else unit))
    return measures
