from django.db import transaction

from active_learning.evidence.job_kinds import rank_disagreements
from active_learning.evidence.plans import plan_of
from active_learning.job_kinds import redraw
from active_learning.project_jobs import request_job
from active_learning.suggesting.actions import update_suggestion_plan
from annotations.models import Project


@transaction.atomic
def update_shares(
    project: Project, disagreement_share: float | None = None, withheld_share: float | None = None
) -> None:
    if withheld_share is not None:
        update_suggestion_plan(project, withheld_share=withheld_share)
    plan = plan_of(project)
    if disagreement_share is not None and disagreement_share != plan.disagreement_share:
        plan.store(disagreement_share=disagreement_share)
        request_job(rank_disagreements, project)
        request_job(redraw, project)
