"""Keeping the ranking of disagreements in step with a project's suggesters."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from active_learning.evidence.job_kinds import WHILE_READING, rank_disagreements
from active_learning.evidence.plans import plan_of
from active_learning.models import Suggester
from active_learning.project_jobs import request_job


@receiver(post_save, sender=Suggester)
def rank_with_a_new_suggester(instance: Suggester, raw: bool, **_: Any) -> None:
    if not raw and plan_of(instance.project).disagreement_share:
        request_job(rank_disagreements, instance.project, WHILE_READING)
