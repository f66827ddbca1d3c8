from typing import Any

from django.conf import settings
from django.db import transaction

from active_learning.entities.choices import recipe_names
from active_learning.entities.job_kinds import fetch_tagger, retrain_entities, tag_collection
from active_learning.job_kinds import redraw, request
from active_learning.models import NO_MODEL, EntityModel, EntityPlan
from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from corpus.models import Collection
from jobs.actions import enqueue
from jobs.models import Job


@transaction.atomic
def update_entity_plan(project: Project, **changes: Any) -> None:
    plan = EntityPlan.of(project)
    new = {field: value for field, value in changes.items() if value != getattr(plan, field)}
    for field, allowed in (("recipe", recipe_names()), ("ready_tagger", ["", *settings.NER_TAGGERS])):
        if field in new and new[field] not in allowed:
            raise Refusal(f"This site offers only these as {field}: {', '.join(filter(None, allowed))}.")
    starts_drawing = "uncertain_share" in new and not plan.uncertain_share
    if new:
        plan.store(**new, **{"ready_labels": None} if "ready_tagger" in new else {})
    if plan.ready_tagger and plan.ready_labels is None:
        request(fetch_tagger, project)
    if (starts_drawing or "recipe" in new) and plan.recipe != NO_MODEL and project.answer_count:
        request(retrain_entities, project)  # which also reads pages to draw from
    if new.keys() & {"uncertain_share", "recipe"}:
        request(redraw, project)


@transaction.atomic
def request_tagging(project: Project, collection: Collection) -> None:
    if not EntityModel.current(project):
        raise Refusal("The project has no model yet.")
    arguments = {"project": project.pk, "collection": collection.pk}
    under_way = Job.objects.filter(kind=tag_collection.name, subject=project.job_subject, finished_at=None)
    if under_way.filter(arguments__collection=collection.pk).exists():
        raise Conflict(f"{collection} is being tagged already.")
    enqueue(tag_collection, project.job_subject, arguments)
