"""Recording that someone has seen others' answers. What they answer to those pages later is not blind."""

from django.contrib.auth.models import User
from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest

from annotations.blindness.hidden_answers import with_unseen_answers
from annotations.core.snapshot import Snapshot
from annotations.models import Download, Draw, Feedback, Project, Release


def note_answers_seen(user: User, draws: QuerySet[Draw]) -> None:
    """Record feedback on a few pages. Nothing is written for those that the user has seen before."""
    unseen = with_unseen_answers(draws, user).values_list("pk", flat=True)
    Feedback.objects.bulk_create([Feedback(draw_id=draw, user=user) for draw in unseen])


def note_download(snapshot: Snapshot, user: User) -> None:
    """Record that the user has had a file with the snapshot's answers. It costs one row, however many there are."""
    _note_download(snapshot.project, user, snapshot.last_annotation, snapshot.last_gold)


def note_release_seen(release: Release, user: User) -> None:
    """Record that the user has seen the answers in a release."""
    _note_download(release.project, user, release.moment["annotation"], release.moment["gold"])


def _note_download(project: Project, user: User, last_annotation: int, last_gold: int) -> None:
    download, _ = project.downloads.get_or_create(user=user)
    Download.objects.filter(pk=download.pk).update(
        last_annotation=Greatest("last_annotation", Value(last_annotation)),
        last_gold=Greatest("last_gold", Value(last_gold)),
    )
