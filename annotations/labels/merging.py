"""Merging one label into another, and undoing that."""

from typing import Any

from django.contrib.auth.models import User
from more_itertools import chunked

from annotations.core.locking import locked, refuse_while_releasing
from annotations.core.signals import notify, positives_changed
from annotations.labels.actions import refuse_if_fixed, reinstate_label, retire_label
from annotations.models import Label
from api_base.refusals import Conflict, Refusal
from operations.recording import record
from operations.steps import Undone

_USES = ("annotations", "spans", "golds", "gold_spans", "rules")  # the relations through which rows use a label
_ROWS_AT_ONCE = 10_000


def merge_label(label: Label, into_id: int, by: User) -> None:
    """Give everything that has this label the other one. Its row stays, for answers that are not yet saved."""
    with locked(label.project) as project:
        refuse_if_fixed(project)
        refuse_while_releasing(project)
        unmerged = project.labels.filter(merged_into=None).in_bulk([label.pk, into_id])
        if label.pk not in unmerged:
            raise Conflict(f"{label.name} has been merged or deleted meanwhile.")
        if into_id == label.pk or into_id not in unmerged:
            raise Refusal("Choose another of the project's labels to merge it into.")
        label = unmerged[label.pk]
        into = unmerged[into_id]
        if into.region != label.region:
            raise Refusal("One of the two goes on whole lines and the other does not, so they cannot be merged.")
        if label.positive or into.positive:
            notify(positives_changed, project)

        moved = {use: list(getattr(label, use).values_list("pk", flat=True)) for use in _USES}
        for use in _USES:
            getattr(label, use).update(label=into)
        merged_earlier = list(project.labels.filter(merged_into=label).values_list("pk", flat=True))
        project.labels.filter(pk__in=merged_earlier).update(merged_into=into)
        before = retire_label(label)
        label.merged_into = into
        label.save()

        operation = record(project.job_subject, "merge_labels", f"Merged the label {label.name} into {into.name}.", by)
        details = {"before": before, "moved": moved, "merged_earlier": merged_earlier}
        operation.add_step("label_merged", label_id=label.pk, into_id=into.pk, **details)


def unmerge_label(
    label_id: int, into_id: int, before: dict[str, Any], moved: dict[str, list[int]], merged_earlier: list[int]
) -> Undone:
    """Undo a merge. Answers saved since the merge keep the label that their authors saw."""
    with locked(Label.with_deleted.get(pk=label_id).project) as project:
        refuse_while_releasing(project)
        label = Label.with_deleted.get(pk=label_id)
        into = Label.with_deleted.get(pk=into_id)
        if label.deleted and not into.deleted:  # the import that brought it was undone
            return Undone()
        if into.merged_into:
            raise Conflict(f"{into.name} has since been merged into {into.merged_into.name}. Undo that first.")
        reinstate_label(label, before)
        for use, ids in moved.items():
            for some in chunked(ids, _ROWS_AT_ONCE):
                getattr(into, use).filter(pk__in=some).update(label=label)
        project.labels.filter(pk__in=merged_earlier).update(merged_into=label)
        if into.positive and not label.positive:
            notify(positives_changed, project)
    return Undone()
