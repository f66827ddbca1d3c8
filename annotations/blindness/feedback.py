"""Recording that someone has learned others' answers, so that none they give to those pages later counts as blind."""

from django.contrib.auth.models import User
from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest

from annotations.blindness.hidden_answers import with_unseen_answers
from annotations.models import Download, Draw, Feedback, Project


def note_answers_seen(user: User, draws: QuerySet[Draw]) -> None:
    """For the few pages that one reply shows. It writes nothing when they have seen them all before."""
    unseen = with_unseen_answers(draws, user).values_list("pk", flat=True)
    Feedback.objects.bulk_create([Feedback(draw_id=draw, user=user) for draw in unseen])


def note_download(project: Project, user: User, *, last_annotation: int, last_gold: int) -> None:
    """For a file with the answers and gold up to those ids. It costs the same however many pages that is."""
    download, _ = project.downloads.get_or_create(user=user)
    Download.objects.filter(pk=download.pk).update(
        last_annotation=Greatest("last_annotation", Value(last_annotation)),
        last_gold=Greatest("last_gold", Value(last_gold)),
    )
