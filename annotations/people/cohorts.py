"""The places in a class or a crowd, whose people all join by one link."""

from django.contrib.auth.models import User

from annotations.core.locking import locked
from annotations.models import Cohort, CohortMember, Role
from annotations.people.members import join_project
from api_base.refusals import Conflict, Refusal


def refuse_if_full(cohort: Cohort) -> None:
    if cohort.members.count() >= cohort.places:
        raise Conflict("All the places on this link have been taken. Ask whoever gave it to you.")


def take_place(cohort: Cohort, user: User) -> CohortMember:
    """Make the user an annotator who has yet to read the welcome. The project's lock keeps the cap exact."""
    with locked(cohort.project) as project:
        cohort.refresh_from_db()
        refuse_if_full(cohort)
        join_project(project, user, Role.ANNOTATOR)
        member = project.memberships.get(user=user)
        member.welcome_due = True
        member.quota = cohort.quota
        member.save(update_fields=["welcome_due", "quota"])
        return cohort.members.create(member=member)


def set_places(cohort: Cohort, places: int) -> None:
    with locked(cohort.project):
        taken = cohort.members.count()
        if places < taken:
            raise Refusal(f"{taken:,} of its places are taken already.")
        Cohort.objects.filter(pk=cohort.pk).update(places=places)
