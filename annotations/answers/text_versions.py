"""A task's work on a page whose text has changed: which version its annotator means, and moving it to the present."""

from collections.abc import Iterable, Sequence

from annotations.core.carrying import CarriedPlaces, region_ids
from annotations.core.current_details import SpanFields
from annotations.models import Task
from api_base.refusals import Refusal
from corpus.text_versions.reading import carrier

CARRIED_FIELDS = ("draft", "draft_rejected", "suggestions_served", "draft_text_version")  # always saved together


def note_text_served(tasks: Iterable[Task]) -> None:
    """Call it when tasks are sent to their annotator with their pages. It writes only if a text has changed."""
    for task in tasks:
        if task.served_text_version != task.draw.page.text_version:
            task.served_text_version = task.draw.page.text_version
            Task.objects.filter(pk=task.pk).update(served_text_version=task.served_text_version)


def version_meant(task: Task, sent: int | None) -> int:
    if sent is None:
        return task.served_text_version
    if sent > task.draw.page.text_version:
        raise Refusal(f"This page's text has no version {sent}.")
    return sent


def carried_fields(task: Task, spans: Sequence[SpanFields], version: int) -> list[SpanFields]:
    """Spans of that version in the present text. Those whose words changed gain `text_changed`."""
    page = task.draw.page
    if not spans or version == page.text_version:
        return list(spans)
    places = [(span["start"], span["end"], span["label"]) for span in spans]
    relations = [relation for span in spans for relation in span.get("relations", ())]
    regions = region_ids({label for _, _, label in places} | {relation["to"]["label"] for relation in relations})
    new_places = CarriedPlaces(places, relations, carrier(page.pk, version, page.text_version), regions)
    carried = []
    for span, place in zip(spans, places, strict=True):
        new = new_places.of(place)
        moved = span | {"start": new.start, "end": new.end}
        if new.changed:
            moved["text_changed"] = True
        if span.get("relations"):
            moved["relations"] = new_places.relations(span["relations"])
        carried.append(moved)
    return carried


def place_of(span: SpanFields) -> SpanFields:
    return {name: span[name] for name in ("start", "end", "label")}


def carry_draft(task: Task) -> None:
    """Move the draft and the suggestions served to the present text, in memory."""
    version = task.draft_text_version
    if version == task.draw.page.text_version:
        return
    if task.draft:
        task.draft = carried_fields(task, task.draft, version)
    task.draft_rejected = [place_of(span) for span in carried_fields(task, task.draft_rejected, version)]
    task.suggestions_served = _carried_suggestions(task, version)
    task.draft_text_version = task.draw.page.text_version


def _carried_suggestions(task: Task, version: int) -> list[list[object]]:
    """A label for the whole page is an empty span, and stays where it is."""
    of_page = [each for each in task.suggestions_served if each[1] == 0]
    spans = [
        {"start": start, "end": end, "label": label, "made_by": made_by}
        for start, end, label, *made_by in task.suggestions_served
        if end
    ]
    carried = carried_fields(task, spans, version)
    return of_page + [[each["start"], each["end"], each["label"], *each["made_by"]] for each in carried]
