from functools import cache
from typing import Any, Self

from django.db import models

from annotations.models import Project
from api_base.prepared import Prepared

RETRAIN_EVERY = 10


def next_training(answers: int, every: int = RETRAIN_EVERY) -> int:
    """Ten more labels teach a model of thousands little, so the gap grows to a twentieth."""
    return answers + max(every, answers // 20)


class Plan(models.Model):
    """How a project learns."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    retrain_every = models.PositiveIntegerField(default=RETRAIN_EVERY)
    answers_at_training = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @classmethod
    def of(cls, project: Project) -> Self:
        return _plan_query(cls).first(project.pk) or cls._default_manager.get_or_create(project=project)[0]

    @property
    def answers_at_next_training(self) -> int:
        return next_training(self.answers_at_training, self.retrain_every)

    def store(self, **changes: object) -> None:
        """Only these fields, since a worker and an admin may each be changing others."""
        type(self)._default_manager.filter(pk=self.pk).update(**changes)
        vars(self).update(changes)


@cache
def _plan_query(model: type[Plan]) -> Prepared[Any]:
    return Prepared(lambda project: model._default_manager.filter(pk=project))
