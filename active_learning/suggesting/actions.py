"""Adding, changing and removing suggesters, and asking them to read pages."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from more_itertools import chunked

from active_learning.models import StoredWordList, Suggester, SuggestionPlan, WaitingPage
from active_learning.suggesting.job_kinds import request_run
from active_learning.suggesting.labels import choose_labels
from active_learning.suggesting.signals import suggesters_changed
from active_learning.suggesting.sources import SOURCES, source_of
from active_learning.suggesting.sources.base import Content, Source
from active_learning.suggesting.waiting import can_read, requested_pages, unread_among
from annotations.core.locking import locked
from annotations.core.signals import notify
from annotations.core.task_kind import kind_of
from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from api_base.views import checked
from corpus.naming import name_key
from jobs.actions import cancel_all

MOST_SUGGESTERS = 30
LONGEST_NAME = 80
_PAGES_AT_ONCE = 500


def sources_for(project: Project) -> list[Source]:
    return [source for source in SOURCES.values() if kind_of(project).learner in source.learners]


def update_suggestion_plan(project: Project, **changes: Any) -> None:
    if changes:
        SuggestionPlan.objects.update_or_create(project=project, defaults=changes)


def add_suggester(
    project: Project,
    source: Source,
    settings: Mapping[str, Any],
    content: Content,
    name: str = "",
    enabled: bool = True,
) -> Suggester:
    """It is trusted least, until it is moved."""
    if source not in sources_for(project):
        raise Refusal(f"A {project.kind} project cannot use this source: {source.title}.")
    if reason := source.why_not_offered():
        raise Refusal(reason)
    settings = _checked_settings(source, settings)
    prepared = source.prepare(project, None, settings, content)
    with locked(project):
        if project.suggesters.count() >= MOST_SUGGESTERS:
            raise Refusal(f"A project may have at most {MOST_SUGGESTERS} added sources.")
        name = _unused_name(project, name) if name else _numbered_name(project, source.default_name(settings))
        last = project.suggesters.aggregate(last=Max("position"))["last"] or 0
        suggester = project.suggesters.create(
            source=source.name, name=name, settings=settings, enabled=enabled, position=last + 1
        )
        source.set_up(suggester, content, prepared)
        _start(suggester)
        notify(suggesters_changed, project)
    return suggester


def change_suggester(
    suggester: Suggester,
    content: Content,
    name: str | None = None,
    enabled: bool | None = None,
    settings: Mapping[str, Any] | None = None,
    labels: Mapping[str, int | None] | None = None,
) -> None:
    """Settings that are left out stay as they are."""
    source = source_of(suggester)
    new_settings = _checked_settings(source, suggester.settings | settings) if settings else suggester.settings
    is_set_up_again = new_settings != suggester.settings or content.is_given
    prepared = source.prepare(suggester.project, suggester, new_settings, content) if is_set_up_again else None
    with locked(suggester.project) as project:
        suggester = for_update(suggester)
        if name is None or name == suggester.name:
            suggester.store(name=_name_with(suggester, new_settings))
        else:
            suggester.store(name=_unused_name(project, name, suggester))
        if labels:
            choose_labels(suggester, labels)
        if is_set_up_again:
            suggester.store(settings=new_settings)
            if source.reads_pages:
                outdate(suggester)
            source.set_up(suggester, content, prepared)
        if enabled is not None:
            suggester.store(enabled=enabled)
        _start(suggester)
        notify(suggesters_changed, project)


def order_suggesters(project: Project, ids: Sequence[int]) -> None:
    with locked(project):
        if sorted(ids) != sorted(project.suggesters.values_list("pk", flat=True)):
            raise Conflict(
                "List each of the project's added sources once. One may have been added or removed meanwhile."
            )
        for position, pk in enumerate(ids, 1):
            project.suggesters.filter(pk=pk).update(position=position)


@transaction.atomic
def remove_suggester(suggester: Suggester) -> None:
    """Its predictions go. The record of what it suggested to whom stays."""
    suggester = for_update(suggester)
    stop_reading(suggester)
    suggester.predictions.all().delete()
    StoredWordList.objects.filter(suggester=suggester).delete()
    suggester.store(removed=True, enabled=False, state={})
    notify(suggesters_changed, suggester.project)


def request_pages(suggester: Suggester, page_ids: Collection[int]) -> None:
    """Have it read those that it has not read. It also tries again at once wherever it has failed."""
    source = source_of(suggester)
    if not source.reads_pages:
        raise Refusal(f"{suggester.name} is a file, and cannot read other pages.")
    if reason := source.why_unavailable(suggester):
        raise Conflict(reason)
    if source.is_metered and page_ids:
        raise Conflict(f"{suggester.name} reads more pages only once you have agreed to an estimate for them.")
    queue_pages(suggester, page_ids)


def queue_pages(suggester: Suggester, page_ids: Collection[int]) -> None:
    for some in chunked(dict.fromkeys(page_ids), _PAGES_AT_ONCE):
        with transaction.atomic():
            suggester = for_update(suggester)
            waiting = requested_pages(suggester).count()
            rows = [WaitingPage(suggester=suggester, page_id=p, requested=True) for p in unread_among(suggester, some)]
            WaitingPage.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["suggester", "page"], update_fields=["requested", "tries"]
            )
            added = requested_pages(suggester).count() - waiting
            suggester.store(pages_requested=added + (suggester.pages_requested if waiting else 0))
    suggester.waiting_pages.filter(requested=False).delete()
    suggester.waiting_pages.filter(tries__gt=0).update(tries=0)
    suggester.store(failures=0, retry_at=None)
    request_run(suggester)


@transaction.atomic
def stop_reading(suggester: Suggester) -> None:
    """What it has read is kept. Unless it is metered, it goes on reading held pages while it is switched on."""
    source_of(suggester).stop(suggester)
    suggester.waiting_pages.all().delete()
    suggester.store(pages_requested=0)
    cancel_all(suggester.job_subject)


def for_update(suggester: Suggester) -> Suggester:
    fresh = Suggester.objects.select_for_update().filter(pk=suggester.pk).first()
    if not fresh:
        raise Http404
    return fresh


def outdate(suggester: Suggester) -> None:
    stop_reading(suggester)
    suggester.store(revision=suggester.revision + 1, labels=None, last_error="", failures=0, retry_at=None)


def _start(suggester: Suggester) -> None:
    if (suggester.enabled or suggester.labels is None) and can_read(suggester):
        request_run(suggester)


def _checked_settings(source: Source, given: Mapping[str, Any]) -> dict[str, Any]:
    known = source.settings_form().fields
    if unknown := given.keys() - known.keys():
        raise Refusal(f'Unknown setting "{min(unknown)[:40]}". This source has: {", ".join(known) or "none"}.')
    settings = checked(source.settings_form, given)
    if source.choice_setting and settings[source.choice_setting] not in source.choices():
        raise Refusal(f"This site offers only these as {source.choice_setting}: {', '.join(source.choices())}.")
    return settings


def _names_in_use(project: Project, but: Suggester | None = None) -> set[str]:
    return {name_key(each.name) for each in project.suggesters.all() if each != but}


def _unused_name(project: Project, name: str, suggester: Suggester | None = None) -> str:
    name = " ".join(name.split())
    if name_key(name) in _names_in_use(project, but=suggester):
        raise Conflict(f"The project has a source named {name} already.")
    return name


def _name_with(suggester: Suggester, settings: dict[str, Any]) -> str:
    """One that is named after its model or server follows a change of that, or its scores would be another's."""
    source = source_of(suggester)
    old = _shortened(source.default_name(suggester.settings))
    new = _shortened(source.default_name(settings))
    if old == new or not re.fullmatch(rf"{re.escape(old)}( \(\d+\))?", suggester.name):
        return suggester.name
    return _numbered_name(suggester.project, new)


def _shortened(name: str) -> str:
    return name[-(LONGEST_NAME - 5) :]  # the end of a long path says most


def _numbered_name(project: Project, name: str) -> str:
    in_use = _names_in_use(project)
    name = _shortened(name)
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in names if name_key(each) not in in_use)
