"""Paid workers: joining with a platform's id and no password, and their completion codes.

A worker's id is no secret, so it never opens an account. What lets them back in is a key that their browser made.
"""

import secrets

from django.contrib.auth.models import User
from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.core.locking import locked
from annotations.models import HELD, Cohort, CohortMember, Project
from annotations.people.cohorts import take_place
from annotations.people.invitations import CLOSED_COHORT_LINK, refuse_if_closed
from annotations.queue.openings import release_tasks
from api_base.refusals import Conflict, Refusal
from formats.digests import text_digest

_CODE_CHARACTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # no digits, or a spreadsheet might read a code as a number
_CODE_LENGTH = 10


def workers_of(project: Project) -> QuerySet[CohortMember]:
    return CohortMember.objects.filter(cohort__project=project).exclude(worker_id="")


def find_crowd(token: str) -> Cohort:
    """It is found even once its link is closed, since those who have joined may come back by it."""
    cohort = Cohort.objects.filter(token_digest=text_digest(token), quota__isnull=False).first()
    if not cohort:
        raise Refusal(CLOSED_COHORT_LINK)
    return cohort


def enter_as_worker(cohort: Cohort, worker_id: str, key: str) -> User:
    """Return a new account, or the one that this key made for this id. An id gets one account in a project."""
    with locked(cohort.project) as project:
        # Ids are ASCII, so both databases ignore case alike.
        if earlier := workers_of(project).filter(worker_id__iexact=worker_id).first():
            return _returning_user(earlier, cohort, key)
        refuse_if_closed(cohort.pk)
        user = User.objects.create_user(f"worker-{secrets.token_hex(5)}")
        worker = take_place(cohort, user)
        worker.worker_id = worker_id
        worker.key_digest = text_digest(key)
        worker.code = cohort.shared_code or _new_code()
        worker.save()
        return user


def _returning_user(worker: CohortMember, cohort: Cohort, key: str) -> User:
    user = worker.member.user
    if worker.cohort != cohort:
        raise Conflict("This id has taken part in this project already, by another link. It cannot do so twice.")
    # A new password cancels the key, as it does every other way in.
    if not secrets.compare_digest(worker.key_digest, text_digest(key)) or user.has_usable_password():
        raise Conflict(
            "This id has joined already. Go on in the browser in which you began, or ask whoever runs the study."
        )
    if not (user.is_active and worker.member.active):
        raise Refusal("You have been removed from this project. Ask whoever runs the study.")
    return user


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(_CODE_LENGTH))


def give_code(worker: CohortMember) -> None:
    """End a worker's work early and give them their code, as when the project has run out of pages."""
    with locked(worker.cohort.project) as project:
        if CohortMember.objects.filter(pk=worker.pk, completed_at=None).update(completed_at=timezone.now()):
            project.memberships.filter(pk=worker.member_id).update(quota=F("labelled"), welcome_due=False)
            release_tasks(project.tasks.filter(annotator=worker.member.user_id, state__in=HELD))
