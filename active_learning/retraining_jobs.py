"""The job that trains a project's next `ModelVersion`, by the sort of model that the project has."""

from active_learning.classifier.job_kinds import retrain
from active_learning.finder.job_kinds import retrain_finder
from annotations.core.kind_parts import Learner
from jobs.kinds import JobKind

RETRAINING_JOBS: dict[Learner | None, JobKind] = {Learner.CLASSIFIER: retrain, Learner.FINDER: retrain_finder}
