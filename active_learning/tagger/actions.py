from typing import Any

from django.conf import settings
from django.db import transaction

from active_learning.job_kinds import redraw
from active_learning.models import NO_MODEL, EntityPlan
from active_learning.project_jobs import request_job
from active_learning.tagger.job_kinds import fetch_tagger, retrain_entities
from active_learning.tagger.recipes import recipe_names
from annotations.models import Project
from api_base.refusals import Refusal


@transaction.atomic
def update_entity_plan(project: Project, **changes: Any) -> None:
    plan = EntityPlan.of(project)
    new = {field: value for field, value in changes.items() if value != getattr(plan, field)}
    for field, allowed in (("recipe", recipe_names()), ("ready_tagger", ["", *settings.NER_TAGGERS])):
        if field in new and new[field] not in allowed:
            raise Refusal(f"This site offers only these as {field}: {', '.join(filter(None, allowed))}.")
    starts_drawing = "uncertain_share" in new and not plan.uncertain_share
    if "ready_tagger" in new:
        new["ready_labels"] = None  # until the new tagger has been fetched
    if new:
        plan.store(**new)
    if plan.ready_tagger and plan.ready_labels is None:
        request_job(fetch_tagger, project)
    if (starts_drawing or "recipe" in new) and plan.recipe != NO_MODEL and project.answer_count:
        request_job(retrain_entities, project)  # it also predicts the pages that the draws choose from
    if new.keys() & {"uncertain_share", "recipe"}:
        request_job(redraw, project)
