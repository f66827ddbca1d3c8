"""Turning what happens in a project into jobs."""

from datetime import timedelta
from typing import Any

from django.dispatch import receiver

from active_learning.classifier.job_kinds import retrain
from active_learning.evidence.job_kinds import rank_disagreements
from active_learning.finder.job_kinds import request_correcting
from active_learning.job_kinds import redraw, top_up
from active_learning.models import NO_MODEL, EntityPlan, SamplingPlan
from active_learning.project_jobs import request_job
from active_learning.retraining_jobs import RETRAINING_JOBS
from active_learning.tagger.drawing import needs_a_queue
from active_learning.tagger.job_kinds import retrain_entities
from annotations.core import signals
from annotations.core.kind_parts import Learner
from annotations.core.task_kind import kind_of
from annotations.models import Project

_BURST = timedelta(seconds=2)  # jobs wait this long, so that a burst of answers starts only one
_ANSWERS_PER_RANKING = 10


@receiver(signals.queue_running_low)
def top_up_the_queue(project: Project, **_: Any) -> None:
    learner = kind_of(project).learner
    if learner in (Learner.CLASSIFIER, Learner.FINDER) or (learner == Learner.TAGGER and needs_a_queue(project)):
        request_job(top_up, project)


@receiver(signals.pool_changed)
def redraw_the_queue(project: Project, **_: Any) -> None:
    request_job(redraw, project)


@receiver(signals.parts_changed)
def forget_predictions_for_former_parts(project: Project, page_ids: list[int], **_: Any) -> None:
    project.predictions.filter(page__in=page_ids).delete()


@receiver(signals.answer_saved)
def retrain_when_due(project: Project, **_: Any) -> None:
    learner = kind_of(project).learner
    if learner in RETRAINING_JOBS:
        sampling = SamplingPlan.of(project)
        if project.answer_count >= sampling.answers_at_next_training:
            request_job(RETRAINING_JOBS[learner], project, _BURST)
        _rank_when_due(project, sampling.disagreement_share)
    elif learner == Learner.TAGGER:
        plan = EntityPlan.of(project)
        if project.answer_count >= plan.answers_at_next_training and plan.recipe != NO_MODEL:
            request_job(retrain_entities, project, _BURST)
        _rank_when_due(project, plan.disagreement_share)


def _rank_when_due(project: Project, disagreement_share: float) -> None:
    """It has no receiver of its own, which would cost every answer another query for the plan."""
    if disagreement_share and project.answer_count % _ANSWERS_PER_RANKING == 0:
        request_job(rank_disagreements, project, _BURST)


@receiver(signals.answer_saved)
def learn_from_regions(project: Project, page_id: int | None = None, **_: Any) -> None:
    """Verse regions in a span project teach the finder of the page project that it takes its pages from."""
    source = project.source_project if kind_of(project).learner == Learner.TAGGER else None
    if not source:
        return
    every = SamplingPlan.of(source).retrain_every
    while 2 * every <= (project.answer_count + source.answer_count) // 20:  # the gap grows, as in `next_training`
        every *= 2
    if page_id is None or project.answer_count % every == 0:
        request_job(retrain, source, _BURST)


@receiver(signals.answer_saved)
def correct_the_poems(project: Project, page_id: int | None = None, **_: Any) -> None:
    if kind_of(project).learner == Learner.FINDER:
        request_correcting(project, page_id)


@receiver(signals.work_set_aside)
def retrain_at_once(project: Project, **_: Any) -> None:
    learner = kind_of(project).learner
    if learner in RETRAINING_JOBS:
        request_job(RETRAINING_JOBS[learner], project, _BURST)
    elif learner == Learner.TAGGER and EntityPlan.of(project).recipe != NO_MODEL:
        request_job(retrain_entities, project, _BURST)


@receiver(signals.positives_changed)
def start_afresh_for_new_positives(project: Project, **_: Any) -> None:
    if kind_of(project).learner == Learner.CLASSIFIER:
        request_job(redraw, project, _BURST)
        request_job(retrain, project, _BURST)
