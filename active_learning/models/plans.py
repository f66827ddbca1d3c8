from typing import Self

from django.db import models

from annotations.core import fast_queries
from annotations.models import Project

RETRAIN_EVERY = 10


def next_training(answers: int, every: int = RETRAIN_EVERY) -> int:
    """The answer count at which to train next. In a large project the gap grows to a twentieth of the answers."""
    return answers + max(every, answers // 20)


class TrainingPlan(models.Model):
    """The settings for retraining and drawing that all projects share. The classifier and the tagger add their own."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    retrain_every = models.PositiveIntegerField(default=RETRAIN_EVERY)
    answers_at_training = models.PositiveIntegerField(default=0)
    disagreement_share = models.FloatField(default=0, help_text="Of pages, drawn because sources disagree on them.")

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
        """Save only these fields, since a worker and an admin may be changing others at the same time."""
        type(self)._default_manager.filter(pk=self.pk).update(**changes)
        for field, value in changes.items():
            setattr(self, field, value)
