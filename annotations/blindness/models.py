from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q

from annotations.adjudication.models import Gold
from annotations.answers.models import Annotation, Feedback, Status
from annotations.projects.models import Project
from annotations.queue.models import WORK


class Download(models.Model):
    """Someone has downloaded the project's answers. This one row counts as feedback on every page in the file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="downloads", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    last_annotation = models.BigIntegerField(default=0, help_text="The latest that any of their files could hold.")
    last_gold = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_download_per_person")]

    def __str__(self) -> str:
        return f"answers up to {self.last_annotation}, had by user {self.user_id}"


def has_had_feedback(user: int, draw: str = "draw") -> Q:
    """A condition: the user may have seen others' answers. `draw` names the outer row's field for the draw."""
    page = OuterRef(OuterRef(draw))
    answers = Annotation.objects.filter(
        ~Q(task__annotator=user),
        task__draw=page,
        task__trial=WORK,
        status=Status.LABELLED,
        pk__lte=OuterRef("last_annotation"),
    )
    golds = Gold.objects.filter(draw=page, pk__lte=OuterRef("last_gold"))
    downloads = Download.objects.filter(Exists(answers) | Exists(golds), project=OuterRef("project"), user=user)
    return Exists(Feedback.objects.filter(draw=OuterRef(draw), user=user)) | Exists(downloads)
