"""Giving a project a collection, and taking it back."""

from contextlib import ExitStack

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotations.batches.actions import choose_other_pages
from annotations.core.items import asks_about_pages
from annotations.core.locking import locked
from annotations.core.signals import notify, pool_changed
from annotations.models import ANSWERED, HELD, SERVED, WORK, Project, Task
from annotations.people.members import grant_reading, update_readers
from annotations.queue.draws import withdraw_queued_draws
from annotations.queue.following import follow_positives
from annotations.queue.openings import release_tasks
from annotations.queue.pool import shrink_pool
from api_base.refusals import Refusal
from corpus.models import Collection


def set_collections(project: Project, collections: list[Collection]) -> None:
    """Set the collections of a project, and of the projects that follow it. Needs the project's lock."""
    present = set(project.collections.all())
    granted = set(collections) - present
    taken_back = present - set(collections)
    if not (granted or taken_back):
        return
    if not asks_about_pages(project):
        raise Refusal("This project keeps to its one collection. Remove its people to end their access.")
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
    """Take the collection's pages out of the pool and release their tasks. Answers, drafts and gold stay."""
    withdraw_queued_draws(project, book__collection=collection)
    draws = project.draws.filter(SERVED, book__collection=collection)
    choose_other_pages(draws)

    tasks = project.tasks.filter(draw__in=draws)
    release_tasks(tasks.filter(state__in=HELD))
    tasks.filter(sent_back__isnull=False).update(sent_back=None)
    project.openings.filter(draw__in=draws).delete()
    answers = Task.objects.filter(draw=OuterRef("pk"), state__in=ANSWERED, trial=WORK, surplus=False)
    answer_count = answers.values("draw").annotate(count=Count("pk")).values("count")
    draws.update(wanted=Coalesce(Subquery(answer_count), 0))

    shrink_pool(project, page__book__collection=collection)
    project.books.remove(*collection.books.all())
    project.collections.remove(collection)
    update_readers(collection)
    notify(pool_changed, project)
