"""Adding and changing a project's members, and letting them read its collections."""

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.core.locking import locked
from annotations.models import Membership, Project, Role
from annotations.people.leaving import end_lapsed_rights
from annotations.practice.actions import enrol_in_newcomer_practice
from api_base.refusals import Conflict
from corpus.models import Collection


def join_project(project: Project, user: User, role: Role) -> None:
    """Someone who is in the project already keeps the role that they have."""
    with locked(project):
        member, _ = Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})
        if not member.active:
            member.role = role
            member.active = True
            member.quota = None
            member.save()
        enrol_in_newcomer_practice(member)
        grant_reading(project)


def update_member(member: Membership, role: Role | None = None, active: bool | None = None) -> None:
    with locked(member.project) as project:
        member = project.memberships.select_related("user").get(pk=member.pk)
        if member.user.is_superuser and (active is False or role not in (None, Role.ADMIN)):
            raise Conflict(
                f"{member.user.username} is a site admin, and so an admin of every project. "
                "Another site admin can change that on their account's page."
            )
        role = role or Role(member.role)
        active = member.active if active is None else active
        if (role, active) == (member.role, member.active):
            return
        if active and member.withdrawn:
            raise Conflict("This author's answers were withdrawn. Undo that to bring them back.")

        admins = project.memberships.filter(role=Role.ADMIN, active=True, user__is_active=True)
        if list(admins) == [member]:
            raise Conflict("A project needs an admin. Make someone else one first.")
        if member.active and not active:
            member.removed_at = timezone.now()
        if role != Role.ANNOTATOR:
            member.quota = None
        member.role = role
        member.active = active
        member.save()

        project.invitations.filter(claims=member, used_by=None).delete()  # they offer the old role
        end_lapsed_rights(project, member.user)
        if active:
            enrol_in_newcomer_practice(member)
        grant_reading(project)


def grant_reading(project: Project) -> None:
    for collection in project.collections.order_by("pk"):
        update_readers(collection)


def update_readers(collection: Collection) -> None:
    """Let the people of all the projects that use it see it, and nobody else. Needs a transaction."""
    # Without this lock, joining one project could restore a reader who is just then being removed from another.
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    members = Membership.objects.filter(project__collections=collection, active=True)
    collection.readers.set(members.values_list("user", flat=True).distinct())
