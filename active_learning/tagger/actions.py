from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from active_learning.job_kinds import redraw
from active_learning.models import NO_MODEL, EntityPlan
from active_learning.project_jobs import request_job
from active_learning.suggesting.actions import update_suggestion_plan
from active_learning.suggesting.ready_tagger import choose_ready_tagger
from active_learning.tagger.job_kinds import retrain_entities
from active_learning.tagger.recipes import recipe_names
from annotations.models import Project
from api_base.refusals import Refusal

_ON_SUGGESTIONS = ("suggest", "suggest_on_overlap")


@transaction.atomic
def update_entity_plan(project: Project, by: User, **changes: Any) -> None:
    if "ready_tagger" in changes:
        choose_ready_tagger(project, changes.pop("ready_tagger"), by)
    update_suggestion_plan(project, **{field: changes.pop(field) for field in _ON_SUGGESTIONS if field in changes})
    plan = EntityPlan.of(project)
    new = {field: value for field, value in changes.items() if value != getattr(plan, field)}
    if "recipe" in new and new["recipe"] not in recipe_names():
        raise Refusal(f"This site offers only these as recipe: {', '.join(recipe_names())}.")
    starts_drawing = "uncertain_share" in new and not plan.uncertain_share
    if new:
        plan.store(**new)
    if (starts_drawing or "recipe" in new) and plan.recipe != NO_MODEL and project.answer_count:
        request_job(retrain_entities, project)  # it also predicts the pages that the draws choose from
    if new.keys() & {"uncertain_share", "recipe"}:
        request_job(redraw, project)
