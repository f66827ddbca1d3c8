"""A project's task, as a server is told of it."""

from annotations.core.task_kind import kind_of
from annotations.models import Project
from suggesters.task import LabellingTask


def labelling_task(project: Project, guidelines: str = "") -> LabellingTask:
    labels = project.labels.filter(merged_into=None, archived=False)
    return LabellingTask(
        labels=[label.name for label in labels],
        regions=[label.name for label in labels if label.region],
        whole_page=kind_of(project).answers.takes_label,
        guidelines=guidelines,
    )
