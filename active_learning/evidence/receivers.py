"""Keeping the ranking of disagreements in step with a project's suggesters."""

from typing import Any

from django.dispatch import receiver

from active_learning.evidence.job_kinds import rank_disagreements
from active_learning.evidence.plans import plan_of
from active_learning.project_jobs import request_job
from active_learning.suggesting.signals import suggesters_changed
from annotations.models import Project


@receiver(suggesters_changed)
def rank_afresh(project: Project, **_: Any) -> None:
    if plan_of(project).disagreement_share:
        request_job(rank_disagreements, project)
