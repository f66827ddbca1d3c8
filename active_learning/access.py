"""A model's routes accept only the projects that train that sort of model."""

from collections.abc import Sequence
from functools import partial

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from active_learning.models import Suggester
from annotations.core.access import project_of_kinds
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_names
from annotations.models import Project, Role


def _project_with(learners: set[Learner], request: Request, project_id: int, roles: Sequence[Role]) -> Project:
    return project_of_kinds(kind_names(lambda kind: kind.learner in learners), request, project_id, roles)


classifier_project = partial(_project_with, {Learner.CLASSIFIER})
tagger_project = partial(_project_with, {Learner.TAGGER})
suggesting_project = partial(_project_with, {Learner.CLASSIFIER, Learner.TAGGER})
finder_project = partial(_project_with, {Learner.FINDER})
# Both keep their models as `ModelVersion` rows, and their settings in a `SamplingPlan`.
classifier_or_finder_project = partial(_project_with, {Learner.CLASSIFIER, Learner.FINDER})


def suggester_for(request: Request, project_id: int, suggester_id: int, roles: Sequence[Role]) -> Suggester:
    return get_object_or_404(suggesting_project(request, project_id, roles).suggesters, pk=suggester_id)
