"""Who is in a project, and the links that let them in."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.actions.locking import locked
from annotations.actions.practice import seat_newcomer
from annotations.actions.tasks import release_tasks
from annotations.models import HELD, WORK, Invitation, Membership, Project, Role
from api_base.refusals import Conflict, Refusal
from formats.digests import text_digest


def join_project(project: Project, user: User, role: Role) -> None:
    """Someone who is in the project already keeps the role that they have."""
    with locked(project):
        member, _ = Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})
        if not member.active:
            member.role, member.active = role, True
            member.save()
        seat_newcomer(member)
        grant_reading(project)


def update_member(member: Membership, role: Role | None = None, active: bool | None = None) -> None:
    with locked(member.project) as project:
        member.refresh_from_db()
        member.role = role or member.role
        member.active = member.active if active is None else active
        member.save()
        if not project.memberships.filter(role=Role.ADMIN, active=True).exists():
            raise Conflict("A project needs an admin. Make someone else one first.")
        if not member.active or member.role == Role.RESEARCHER:
            release_tasks(project.tasks.filter(annotator=member.user_id, state__in=HELD))
            project.tasks.filter(annotator=member.user_id, sent_back__isnull=False).update(sent_back=None)
        grant_reading(project)


def grant_reading(project: Project) -> None:
    """Let the people of all the projects that use these collections see them, and nobody else."""
    for collection in project.collections.all():
        members = Membership.objects.filter(project__collections=collection, active=True)
        collection.readers.set(members.values_list("user", flat=True).distinct())


def invite(project: Project | None, role: Role, claims: Membership | None = None) -> tuple[Invitation, str]:
    """Returns the token too. Only its digest is kept, so it cannot be shown again."""
    token = secrets.token_urlsafe(24)
    expires_at = timezone.now() + timedelta(days=settings.INVITATION_DAYS)
    invitation = Invitation.objects.create(
        token_digest=text_digest(token), project=project, role=role, claims=claims, expires_at=expires_at
    )
    return invitation, token


@transaction.atomic
def invite_first_admin() -> str | None:
    """A new token while the site has no admin. Any earlier one stops working."""
    Invitation.objects.filter(project=None, used_by=None).delete()
    return None if User.objects.filter(is_superuser=True).exists() else invite(None, Role.ADMIN)[1]


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_by=None, expires_at__gt=timezone.now()).exclude(claims__stand_in=False)


def find_invitation(token: str) -> Invitation:
    invitation = open_invitations().filter(token_digest=text_digest(token)).first()
    if not invitation or (not invitation.project and User.objects.filter(is_superuser=True).exists()):
        raise Refusal("This link has been used, has expired or was withdrawn. Ask for a new one.")
    return invitation


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    project = invitation.project
    if invitation.claims:
        return _take_over_work(invitation.claims, user)
    if project and project.memberships.filter(user=user, active=True).exists():
        raise Conflict("You are in this project already, so the link is still good for someone else.")
    if not open_invitations().filter(pk=invitation.pk).update(used_by=user):
        raise Conflict("Someone else has just used this link. Ask for a new one.")
    if project:
        join_project(project, user, Role(invitation.role))
    else:
        User.objects.filter(pk=user.pk).update(is_superuser=True)
        user.refresh_from_db()


@transaction.atomic
def claim_authorship(invitation: Invitation, author: User, username: str, password: str) -> User:
    """The account that holds someone's imported work becomes one that they can sign in to."""
    if not open_invitations().filter(pk=invitation.pk).update(used_by=author):
        raise Conflict("Someone else has just used this link. Ask for a new one.")
    author.username, author.is_active = User.normalize_username(username), True
    author.set_password(password)
    author.save()
    if invitation.claims:
        Membership.objects.filter(pk=invitation.claims.pk).update(stand_in=False)
        join_project(invitation.claims.project, author, Role(invitation.claims.role))
    return author


def _take_over_work(author: Membership, user: User) -> None:
    """An existing account becomes the author of imported work. The stand-in goes, and its links with it."""
    with locked(author.project) as project:
        author.refresh_from_db()
        theirs = project.tasks.filter(annotator=author.user_id)
        own = project.tasks.filter(annotator=user, trial=WORK, draw__in=theirs.values("draw"))
        if own.exclude(latest=None).exists():
            raise Conflict("You have answered some of the same pages yourself, so this work cannot be yours too.")
        release_tasks(own.filter(state__in=HELD))
        own.delete()
        assigned = project.openings.filter(assignee=user, trial=WORK, draw__in=theirs.values("draw"))
        project.draws.filter(pk__in=assigned.values("draw")).update(wanted=F("wanted") - 1)
        assigned.delete()
        has_own_work = project.tasks.filter(annotator=user, latest__isnull=False).exists()
        theirs.update(annotator=user)
        join_project(project, user, Role(author.role))
        project.memberships.filter(user=user).update(
            imported_as=author.imported_as,
            pseudonym=F("pseudonym") if has_own_work else author.pseudonym,
            labelled=F("labelled") + author.labelled,
            skipped=F("skipped") + author.skipped,
        )
        stand_in = author.user
        author.delete()
        stand_in.delete()
