from typing import Any

from django.db import transaction

from active_learning.job_kinds import redraw
from active_learning.models import SamplingPlan
from active_learning.profiles.terms import count_terms
from active_learning.project_jobs import request_job
from active_learning.sampling.strategies import STRATEGIES
from annotations.models import RANDOM, Project
from api_base.refusals import Refusal

STRATEGY_NAMES = (RANDOM, *STRATEGIES)


@transaction.atomic
def update_plan(project: Project, **changes: Any) -> None:
    """New weights replace the old: a strategy that is left out gets none."""
    if "weights" in changes:
        if unknown := changes["weights"].keys() - STRATEGY_NAMES:
            raise Refusal(f"There is no strategy {min(unknown)}. They are: {', '.join(STRATEGY_NAMES)}.")
        if not any(changes["weights"].values()):
            raise Refusal("Give at least one strategy a weight above 0.")
        changes["weights"] = {name: changes["weights"].get(name, 0) for name in STRATEGY_NAMES}
    if "terms" in changes and not count_terms(changes["terms"]):
        raise Refusal("Give at least one word to match.")
    if changes:
        SamplingPlan.of(project).store(**changes)
        request_job(redraw, project)
