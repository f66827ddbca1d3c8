"""Finding and rewriting the spans that use an attribute or a relation label, in answers, gold and drafts.

They are filtered in Python, since the two databases treat the keys of JSON differently.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet
from more_itertools import chunked

from annotations.core.locking import refuse_while_releasing
from annotations.core.signals import answer_saved, notify
from annotations.core.stored_relations import StoredRelation, target_of
from annotations.models import Attribute, Definition, GoldSpan, Project, Span

_ROWS_AT_ONCE = 500
_EMPTY: dict[str, object] = {"attributes": {}, "relations": []}


def _rows_with(project: Project, field: str) -> Iterator[QuerySet[Any]]:
    yield Span.objects.filter(annotation__task__project=project).exclude(**{field: _EMPTY[field]})
    yield GoldSpan.objects.filter(gold__draw__project=project).exclude(**{field: _EMPTY[field]})


def _saved_values(project: Project, field: str) -> Iterator[Any]:
    for rows in _rows_with(project, field):
        yield from rows.values_list(field, flat=True).iterator()


def _drafted_values(project: Project, field: str) -> Iterator[Any]:
    for draft in project.tasks.filter(draft__isnull=False).values_list("draft", flat=True):
        yield from (span[field] for span in draft or () if span.get(field))


def use_of(definition: Definition) -> str:
    """Say in words where it is used. Empty if it is unused."""
    field = "attributes" if isinstance(definition, Attribute) else "relations"

    def is_used_in(value: Any) -> bool:
        return definition.name in (value if field == "attributes" else [each["label"] for each in value])

    if any(map(is_used_in, _saved_values(definition.project, field))):
        return "in an answer"
    if any(map(is_used_in, _drafted_values(definition.project, field))):
        return "on a page that someone is working on"
    return "by a rule of the guidelines" if definition.rules.exists() else ""


def used_choices(attribute: Attribute) -> set[str]:
    sources = (_saved_values(attribute.project, "attributes"), _drafted_values(attribute.project, "attributes"))
    return {values[attribute.name] for source in sources for values in source if attribute.name in values}


def rename_attribute_uses(project: Project, old: str, new: str, new_choices: dict[str, str]) -> None:
    """Needs the project's lock."""

    def renamed(values: dict[str, Any]) -> dict[str, Any]:
        if old not in values:
            return values
        others = {name: value for name, value in values.items() if name != old}
        return others | {new: new_choices.get(values[old], values[old])}

    _rewrite(project, "attributes", renamed)


def rename_relation_uses(project: Project, old: str, new: str) -> None:
    """Needs the project's lock."""

    def renamed(relations: list[StoredRelation]) -> list[StoredRelation]:
        relabelled = [StoredRelation(label=new, to=each["to"]) if each["label"] == old else each for each in relations]
        return sorted(relabelled, key=lambda each: (each["label"], target_of(each)))

    _rewrite(project, "relations", renamed)


def _rewrite(project: Project, field: str, rewritten: Callable[[Any], Any]) -> None:
    refuse_while_releasing(project)
    changed_count = sum(_rewrite_rows(rows, field, rewritten) for rows in _rows_with(project, field))
    for task in project.tasks.filter(draft__isnull=False):
        draft = [span | {field: rewritten(span[field])} if span.get(field) else span for span in task.draft or ()]
        if draft != task.draft:
            project.tasks.filter(pk=task.pk).update(draft=draft, draft_version=task.draft_version + 1)
    if changed_count:
        project.answer_count += 1  # so that no cached report is reused
        project.save(update_fields=["answer_count"])
        notify(answer_saved, project)


def _rewrite_rows(rows: QuerySet[Any], field: str, rewritten: Callable[[Any], Any]) -> int:
    """Rows that get the same value are updated together, which is most of those with a choice or a flag."""
    ids_by_value = defaultdict(list)
    for pk, value in rows.values_list("pk", field).iterator():
        new_value = rewritten(value)
        if new_value != value:
            ids_by_value[json.dumps(new_value)].append(pk)
    for value, ids in ids_by_value.items():
        for some in chunked(ids, _ROWS_AT_ONCE):
            rows.model.objects.filter(pk__in=some).update(**{field: json.loads(value)})
    return sum(map(len, ids_by_value.values()))
