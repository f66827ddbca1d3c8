from typing import Self

from django.db import models

from annotations.core import fast_queries
from annotations.models import Project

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
        plan: Self | None = fast_queries.one_of_project.of(cls).first(project.pk)
        return plan or cls._default_manager.get_or_create(project=project)[0]

    @property
    def answers_at_next_training(self) -> int:
        return next_training(self.answers_at_training, self.retrain_every)

    def store(self, **changes: object) -> None:
        """Only these fields, since a worker and an admin may each be changing others."""
        type(self)._default_manager.filter(pk=self.pk).update(**changes)
        vars(self).update(changes)
