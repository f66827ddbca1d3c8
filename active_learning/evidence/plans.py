from active_learning.models import EntityPlan, SamplingPlan
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import Project


def plan_of(project: Project) -> EntityPlan | SamplingPlan:
    """The row that holds the project's `disagreement_share`."""
    return EntityPlan.of(project) if kind_of(project).learner == Learner.TAGGER else SamplingPlan.of(project)
