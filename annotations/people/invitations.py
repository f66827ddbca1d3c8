"""The links that let people into a project, or make the site's first admin."""

import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.core.locking import locked
from annotations.models import Cohort, Invitation, Membership, Project, Role
from annotations.people.cohorts import take_place
from annotations.people.imported_work import take_over_work
from annotations.people.members import join_project
from api_base.refusals import Conflict, Refusal
from formats.digests import text_digest

CLOSED_COHORT_LINK = "This link has expired or was withdrawn. Ask whoever gave it to you."


def invite(
    project: Project | None,
    role: Role,
    claims: Membership | None = None,
    created_by: User | None = None,
    created_with_token: int | None = None,
) -> tuple[Invitation, str]:
    """Returns the link's secret too. Only its digest is kept, so it cannot be shown again."""
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        token_digest=text_digest(token),
        project=project,
        role=role,
        claims=claims,
        created_by=created_by,
        created_with_token=created_with_token,
        expires_at=timezone.now() + timedelta(days=settings.INVITATION_DAYS),
    )
    return invitation, token


@transaction.atomic
def invite_cohort(cohort: Cohort, expires_at: datetime | None, created_by: User, created_with_token: int | None) -> str:
    """Save a new cohort with the invitation that is its link. Returns the link's secret."""
    if cohort.shared_code and not cohort.quota:
        raise Refusal("Say after how many pages the completion code is given.")
    invitation, token = invite(cohort.project, Role.ANNOTATOR, None, created_by, created_with_token)
    cohort.token_digest = invitation.token_digest
    cohort.save()
    invitation.cohort = cohort
    invitation.expires_at = expires_at or invitation.expires_at
    invitation.save()
    return token


def withdraw_cohort_link(cohort: Cohort) -> None:
    """A cohort that nobody has joined goes with its link."""
    with locked(cohort.project):
        Invitation.objects.filter(cohort=cohort).delete()
        if not cohort.members.exists():
            cohort.delete()


def refuse_if_closed(cohort_id: int) -> None:
    """To be sure that the link stays open, hold the project's lock."""
    if not open_invitations().filter(cohort=cohort_id).exists():
        raise Refusal(CLOSED_COHORT_LINK)


@transaction.atomic
def invite_first_admin() -> str | None:
    """A new token if the site has no admin yet, and otherwise None. Any earlier token stops working."""
    Invitation.objects.filter(project=None, used_by=None).delete()
    if User.objects.filter(is_superuser=True).exists():
        return None
    _, token = invite(None, Role.ADMIN)
    return token


def open_invitations() -> QuerySet[Invitation]:
    """The invitations that can still be used. A project's works only while its maker is still an admin there."""
    as_admin = Membership.objects.filter(
        project=OuterRef("project"), user=OuterRef("created_by"), role=Role.ADMIN, active=True
    )
    maker_may_invite = Q(created_by__is_active=True) & (Q(created_by__is_superuser=True) | Q(Exists(as_admin)))
    return Invitation.objects.filter(
        Q(project=None) | maker_may_invite,
        Q(claims=None) | Q(claims__stand_in=True, claims__active=True),
        used_by=None,
        expires_at__gt=timezone.now(),
    )


def find_invitation(token: str) -> Invitation:
    """A paid crowd's link is not found, since it takes a worker's id and never an existing account."""
    invitation = open_invitations().filter(token_digest=text_digest(token), cohort__quota=None).first()
    if not invitation or (not invitation.project and User.objects.filter(is_superuser=True).exists()):
        raise Refusal("This link has been used, has expired or was withdrawn. Ask for a new one.")
    return invitation


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    if not invitation.project:
        _use_up(invitation, user)
        User.objects.filter(pk=user.pk).update(is_superuser=True)
        user.refresh_from_db()
        return
    with locked(invitation.project) as project:
        theirs = project.memberships.filter(user=user)
        if theirs.filter(active=False, removed_at__gte=invitation.created_at).exists():
            raise Refusal("You were removed from this project after this link was made. Ask its admin to restore you.")
        if invitation.cohort_id:
            refuse_if_closed(invitation.cohort_id)
            if not theirs.filter(active=True).exists():
                take_place(project.cohorts.get(pk=invitation.cohort_id), user)
            return
        if not invitation.claims and theirs.filter(active=True).exists():
            raise Conflict("You are in this project already, so the link is still good for someone else.")
        _use_up(invitation, user)
        if invitation.claims:
            take_over_work(invitation.claims, user)
        else:
            join_project(project, user, Role(invitation.role))


def _use_up(invitation: Invitation, user: User) -> None:
    # `used_by` is named again, since PostgreSQL checks only the updated table's conditions after waiting for a row.
    unused = Invitation.objects.filter(pk=invitation.pk, used_by=None)
    if not unused.filter(pk__in=open_invitations()).update(used_by=user):
        raise Conflict("This link has just been used or withdrawn. Ask for a new one.")


def claim_authorship(invitation: Invitation, author: Membership, username: str, hashed_password: str) -> User:
    """The account that holds someone's imported work becomes one that they can sign in to."""
    user = author.user
    user.password = hashed_password
    with locked(author.project) as project:
        _use_up(invitation, user)
        user.username = User.normalize_username(username)
        user.is_active = True
        user.save()
        project.memberships.filter(pk=author.pk).update(stand_in=False)
        join_project(project, user, Role(author.role))
    return user
