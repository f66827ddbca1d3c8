"""Giving an imported author's work to someone who has an account already."""

from django.contrib.auth.models import User
from django.db.models import F

from annotations.core.access import refuse_if_set_aside
from annotations.core.locking import locked, refuse_while_releasing
from annotations.models import HELD, WORK, Membership, Role
from annotations.people.members import join_project
from annotations.queue.openings import release_tasks
from api_base.refusals import Conflict


def take_over_work(author: Membership, user: User) -> None:
    """Make an existing account the author of imported work. The stand-in account and its invitations are deleted."""
    with locked(author.project) as project:
        refuse_while_releasing(project)
        author.refresh_from_db()
        for member in project.memberships.filter(user__in=[author.user_id, user.pk]):
            refuse_if_set_aside(member)
        theirs = project.tasks.filter(annotator=author.user_id)
        own = project.tasks.filter(annotator=user, trial=WORK, draw__in=theirs.values("draw"))
        if own.exclude(latest=None).exists():
            raise Conflict("You have answered some of the same pages yourself, so this work cannot be yours too.")
        if own.filter(draft__isnull=False).exists():
            raise Conflict("You have a draft on one of the same pages. Discard it, and open this link again.")
        release_tasks(own.filter(state__in=HELD))
        own.delete()
        assigned = project.openings.filter(assignee=user, trial=WORK, draw__in=theirs.values("draw"))
        project.draws.filter(pk__in=assigned.values("draw")).update(wanted=F("wanted") - 1)
        for opening in assigned:  # so that their batch counts the imported answer
            theirs.filter(draw=opening.draw_id).update(batch=opening.batch_id)
        assigned.delete()
        has_own_work = project.tasks.filter(annotator=user, latest__isnull=False).exists()
        theirs.update(annotator=user)
        join_project(project, user, Role(author.role))
        project.memberships.filter(user=user).update(
            imported_as=author.imported_as,
            numbered_by=author.numbered_by,
            pseudonym=F("pseudonym") if has_own_work else author.pseudonym,
            labelled=F("labelled") + author.labelled,
            skipped=F("skipped") + author.skipped,
        )
        stand_in = author.user
        author.delete()
        stand_in.delete()
