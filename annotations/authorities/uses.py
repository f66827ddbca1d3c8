"""Where a project's links are used."""

from collections.abc import Collection, Iterator

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.models import GoldSpan, Project, Span, Task

LINKS_AT_ONCE = 500


def linked_spans(project: Project) -> QuerySet[Span]:
    """Of every revision. The index of links serves only queries that leave out the empty one."""
    return Span.objects.filter(label__project=project).exclude(link="")


def linked_gold_spans(project: Project) -> QuerySet[GoldSpan]:
    return GoldSpan.objects.filter(label__project=project).exclude(link="")


def draws_linked_to(project: Project, links: Collection[str]) -> QuerySet[Span, int]:
    """The ids of the draws whose answers have any of these links."""
    return linked_spans(project).filter(link__in=links).values_list("annotation__task__draw", flat=True)


def tasks_with_drafts(project: Project) -> QuerySet[Task]:
    return project.tasks.filter(draft__isnull=False)


def links_in_drafts(tasks: QuerySet[Task]) -> Iterator[str]:
    for draft in tasks.values_list("draft", flat=True):
        yield from (span["link"] for span in draft or () if span.get("link"))


def used_links(project: Project, links: Collection[str]) -> set[str]:
    """Those that a revision, a gold answer or a draft has."""
    used = set(links_in_drafts(tasks_with_drafts(project))).intersection(links)
    for some in chunked(links, LINKS_AT_ONCE):
        for spans in (linked_spans(project), linked_gold_spans(project)):
            used.update(spans.filter(link__in=some).values_list("link", flat=True).distinct())
    return used
