"""Giving a project a collection, and taking it back."""

from contextlib import ExitStack

from django.db.models import F

from annotations.actions.batches import choose_other_pages
from annotations.actions.draws import withdraw_queued_draws
from annotations.actions.locking import locked
from annotations.actions.people import grant_reading, update_readers
from annotations.actions.positives import follow_positives
from annotations.actions.tasks import release_tasks
from annotations.models import HELD, WORK, Draw, Project
from annotations.signals import pool_changed, tell
from api_base.refusals import Refusal
from corpus.models import Collection


def set_collections(project: Project, collections: list[Collection]) -> None:
    """For the projects that follow it too. Needs the project's lock."""
    present = set(project.collections.all())
    granted = set(collections) - present
    taken_back = present - set(collections)
    if not (granted or taken_back):
        return
    if project.is_judging:
        raise Refusal("A judging project keeps to its one collection. Remove its people to end their access.")
    if project.texts in taken_back:
        raise Refusal(f"“{project.texts}” holds the texts that were imported into this project, so it must stay.")
    with ExitStack() as locks:
        followers = [locks.enter_context(locked(each)) for each in project.followers.order_by("pk")]
        for each in (project, *followers):
            for collection in taken_back:
                if collection != each.texts:
                    _take_back(each, collection)
            each.collections.add(*granted)
            grant_reading(each)
            follow_positives(each)


def _take_back(project: Project, collection: Collection) -> None:
    """Its pages leave the pool and everyone's hands. Their answers, drafts and gold stay."""
    withdraw_queued_draws(project, book__collection=collection)
    choose_other_pages(project.draws.filter(book__collection=collection))

    tasks = project.tasks.filter(draw__book__collection=collection)
    release_tasks(tasks.filter(state__in=HELD))
    tasks.filter(sent_back__isnull=False).update(sent_back=None)
    openings = project.openings.filter(draw__book__collection=collection)
    for draw_id in list(openings.filter(trial=WORK).values_list("draw", flat=True)):
        Draw.objects.filter(pk=draw_id).update(wanted=F("wanted") - 1)
    openings.delete()

    pool = project.pool.filter(page__book__collection=collection)
    project.drawn_count -= pool.filter(drawn=True).count()
    project.pool_size -= pool.delete()[0]
    project.save(update_fields=["drawn_count", "pool_size"])

    project.books.remove(*collection.books.all())
    project.collections.remove(collection)
    update_readers(collection)
    tell(pool_changed, project)
