from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.batches.models import Batch
from annotations.models.people import new_pseudonym
from annotations.projects.models import Project


class Role(models.TextChoices):
    ADMIN = "admin"
    ANNOTATOR = "annotator"
    RESEARCHER = "researcher"


# A site admin is an admin of every project, whatever their membership says.
CAN_LABEL = models.Q(user__is_active=True, set_aside_at=None) & (
    models.Q(user__is_superuser=True) | models.Q(active=True, role__in=[Role.ADMIN, Role.ANNOTATOR])
)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    active = models.BooleanField(default=True, help_text="Someone who has left keeps their row, and their work.")
    removed_at = models.DateTimeField(null=True, help_text="No invitation made before this lets them back in.")
    imported_as = models.CharField(max_length=150, blank=True, help_text="Their name in imported files.")
    numbered_by = models.CharField(
        max_length=20, blank=True, help_text="The tool that gave them that name, if it is only a number."
    )
    stand_in = models.BooleanField(default=False, help_text="It holds imported work that nobody has claimed.")
    withdrawn = models.BooleanField(default=False, help_text="A stand-in whose answers were all taken back.")
    pseudonym = models.CharField(max_length=20, default=new_pseudonym)
    queue_position = models.BigIntegerField(default=0, help_text="No opening up to this id is of use to them.")
    guidelines_seen = models.PositiveIntegerField(default=0, help_text="The last version that they opened.")
    labelled = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    welcome_due = models.BooleanField(default=False, help_text="They get no task until they have read the guidelines.")
    quota = models.PositiveIntegerField(null=True, help_text="A paid worker gets no task after labelling so many.")
    set_aside_at = models.DateTimeField(null=True, help_text="Null unless their work is set aside.")
    replacement_batch = models.ForeignKey(
        Batch, models.SET_NULL, null=True, related_name="+", help_text="That gave others the work that is set aside."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.role} {self.user_id} of project {self.project_id}"


def imported_names(members: Iterable[Membership]) -> dict[str, str]:
    """The names to show for imported authors, by username. Pass all of a project's members, so that no name clashes."""
    everyone = {member.user.username: member for member in members}
    return {
        username: f"{member.imported_as} (withdrawn)" if member.withdrawn else member.imported_as
        for username, member in everyone.items()
        if member.withdrawn or (member.stand_in and member.imported_as not in everyone)
    }


class Cohort(models.Model):
    """A class or a paid crowd, whose people join by one link. It outlasts the link's `Invitation`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cohorts")
    name = models.CharField(max_length=120)
    token_digest = models.CharField(max_length=64, unique=True, help_text="Of its link, by which workers come back.")
    places = models.PositiveIntegerField()
    quota = models.PositiveIntegerField(null=True, help_text="The items that earn a completion code. Null for a class.")
    shared_code = models.CharField(max_length=100, blank=True, help_text="Blank if each worker gets their own.")

    def __str__(self) -> str:
        return self.name


class CohortMember(models.Model):
    """One of a cohort's places, taken. Only a paid worker has an id, a key and a code."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="members", db_index=False)
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    joined_at = models.DateTimeField(default=timezone.now)
    worker_id = models.CharField(max_length=255, blank=True, help_text="On the platform that pays them.")
    key_digest = models.CharField(max_length=64, blank=True, help_text="Of the secret that their browser keeps.")
    code = models.CharField(max_length=100, blank=True, help_text="Show only `earned_code`.")
    completed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "member"], name="one_place_per_member")]

    def __str__(self) -> str:
        return f"member {self.member_id} in cohort {self.cohort_id}"

    @property
    def earned_code(self) -> str | None:
        return self.code if self.completed_at else None


class Invitation(models.Model):
    """A link that works once, unless it is a cohort's.

    One with no project makes the site's first admin; every other has a `created_by`.
    """

    token_digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_with_token = models.BigIntegerField(null=True, help_text="The id of the API token, if a script made it.")
    expires_at = models.DateTimeField()
    claims = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="+", help_text="An imported author.")
    cohort = models.OneToOneField(Cohort, models.CASCADE, null=True, related_name="+")
    used_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"invitation as {self.role}"
