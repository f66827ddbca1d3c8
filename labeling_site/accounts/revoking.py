"""Revoking someone's access, after a new password, the loss of admin rights or a disabled account."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.core.locking import locked
from annotations.models import Invitation, Project
from annotations.people.leaving import cancel_jobs, end_lapsed_rights
from annotations.practice.actions import enrol_in_newcomer_practice
from api_base.refusals import Conflict
from jobs.models import Job
from labeling_site.accounts.guessing import forget_wrong_passwords
from labeling_site.models import ApiToken, PasswordReset


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """Django then signs out every session that was made with the old password."""
    user.set_password(password)
    user.save(update_fields=["password"])
    revoke_credentials(user)


@transaction.atomic
def revoke_credentials(user: User) -> None:
    """Revoke their tokens, their reset link and the links that they made, since an intruder may have made those."""
    ApiToken.objects.filter(user=user).delete()
    PasswordReset.objects.filter(Q(user=user) | Q(created_by=user)).delete()
    Invitation.objects.filter(created_by=user, used_by=None).delete()
    forget_wrong_passwords(user)


@transaction.atomic
def revoke_token(token: ApiToken) -> None:
    Invitation.objects.filter(created_by=token.user_id, created_with_token=token.pk, used_by=None).delete()
    token.delete()


def update_account(user: User, site_admin: bool | None = None, active: bool | None = None) -> None:
    """Whatever this revokes or cancels stays so when the account is enabled or promoted again."""
    enabling = bool(active) and not user.is_active
    _change_account(user, site_admin, active)
    for project in Project.objects.all():  # a transaction each, so that labelling goes on
        with locked(project):
            end_lapsed_rights(project, user)
            member = project.memberships.filter(user=user, active=True).first()
            if enabling and member:
                enrol_in_newcomer_practice(member)


@transaction.atomic
def _change_account(user: User, site_admin: bool | None, active: bool | None) -> None:
    admins = User.objects.filter(is_superuser=True, is_active=True)
    list(admins.select_for_update(no_key=True).order_by("pk"))  # lock them, or two could each disable the other
    user.refresh_from_db()
    if site_admin is not None:
        user.is_superuser = site_admin
    if active is not None:
        user.is_active = active
    user.save(update_fields=["is_superuser", "is_active"])
    if not admins.exists():
        raise Conflict("The site needs an admin. Make someone else one first.")

    if not (user.is_active and user.is_superuser):
        PasswordReset.objects.filter(created_by=user).delete()
        _cancel_site_jobs(user)
    if not user.is_active:
        revoke_credentials(user)
        _end_sessions(user)


def _cancel_site_jobs(user: User) -> None:
    """Cancel their jobs outside any project, such as an import of books, which only a site admin may ask for."""
    cancel_jobs(Job.objects.filter(created_by=user, finished_at=None).exclude(subject__startswith="project:"))


def _end_sessions(user: User) -> None:
    """Django has no index from a user to their sessions."""
    unexpired = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [session.pk for session in unexpired if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
