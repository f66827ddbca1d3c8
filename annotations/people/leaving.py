"""Ending what someone holds in a project, once their role no longer allows it."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.models import HELD, Project, Role
from annotations.queue.openings import release_tasks
from jobs.actions import cancel
from jobs.models import Job

_RESEARCHERS_JOBS = ["release"]


def end_lapsed_rights(project: Project, user: User) -> None:
    """Call it after any change to a role or an account. Needs the project's lock.

    Their invitations are deleted, so that restoring the person does not make them work again.
    """
    role = _role_now(project, user)
    if role != Role.ADMIN:
        project.invitations.filter(created_by=user, used_by=None).delete()
        allowed = _RESEARCHERS_JOBS if role == Role.RESEARCHER else []
        unfinished = Job.objects.filter(subject=project.job_subject, created_by=user, finished_at=None)
        cancel_jobs(unfinished.exclude(kind__in=allowed))
    if role in (None, Role.RESEARCHER):
        release_tasks(project.tasks.filter(annotator=user, state__in=HELD))
        project.tasks.filter(annotator=user, sent_back__isnull=False).update(sent_back=None)


def cancel_jobs(jobs: QuerySet[Job]) -> None:
    """An undo is left to finish, since stopping it would leave an operation half undone."""
    for job in jobs.exclude(kind="undo"):
        cancel(job)


def _role_now(project: Project, user: User) -> Role | None:
    if not user.is_active:
        return None
    if user.is_superuser:
        return Role.ADMIN
    member = project.memberships.filter(user=user, active=True).first()
    return Role(member.role) if member else None
