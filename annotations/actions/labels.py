"""A project's labels. Answers point at the row, so a rename shows everywhere at once."""

import string
import unicodedata
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from annotations.actions.locking import locked
from annotations.label_templates import COLOURS
from annotations.models import Kind, Label, Project
from annotations.signals import positives_changed, tell
from api_base.refusals import Conflict, Refusal

MAX_LABELS = 200
_LONGEST_NAME = 40


def _workbench_keys(project: Project) -> str:
    return "suchzjkanqyb0" if project.kind == Kind.SPAN else "suchzx"


def _refuse_if_fixed(project: Project) -> None:
    if project.is_judging:
        raise Refusal("A judging project's labels are fixed. Only their keys and descriptions can be changed.")


def label_keys(project: Project) -> list[str]:
    return [key for key in "1234567890" + string.ascii_lowercase if key not in _workbench_keys(project)]


def add_label(project: Project, creator: User, name: str, region: bool = False) -> Label:
    """Or return the label of that name, so that two people who think of it share one."""
    label = label_for_import(project, creator, name, region)
    if label.archived:
        raise Refusal(f"An admin has archived {label.name}, so it is no longer offered.")
    return label


def label_for_import(project: Project, creator: User, name: str, region: bool = False) -> Label:
    """The label of that name in any case, archived or not, or the one that it was merged into; made if need be."""
    _refuse_if_fixed(project)
    name = label_name(project, name)
    with locked(project):
        labels = list(project.labels.all())
        if existing := next((label for label in labels if label.name.casefold() == name.casefold()), None):
            return existing.merged_into or existing
        if len(labels) >= MAX_LABELS:
            raise Refusal(f"A project may have at most {MAX_LABELS} labels.")
        free = [key for key in label_keys(project) if key not in {label.key for label in labels}]
        key = name[0].lower() if name[0].lower() in free and project.kind == Kind.SPAN else next(iter(free), "")
        colour = min(COLOURS, key=[label.colour for label in labels].count)
        region &= project.kind == Kind.SPAN
        return Label.objects.create(
            project=project, name=name, key=key, colour=colour, region=region, created_by=creator
        )


def merge_label(label: Label, into_id: int) -> None:
    """Its answers become the other's, as in a rename. Its row stays, to steer answers that are still on their way."""
    with locked(label.project) as project:
        _refuse_if_fixed(project)
        into = project.labels.filter(merged_into=None).exclude(pk=label.pk).filter(pk=into_id).first()
        if not into:
            raise Refusal("Choose another of the project's labels to merge it into.")
        if into.region != label.region:
            raise Refusal("One of the two goes on whole lines and the other does not, so they cannot be merged.")
        for uses in (label.annotations, label.spans, label.golds, label.gold_spans, label.rules):
            uses.update(label=into)
        project.labels.filter(Q(pk=label.pk) | Q(merged_into=label)).update(
            merged_into=into, archived=True, positive=False, key=""
        )
        if label.positive or into.positive:
            tell(positives_changed, project)


def update_label(label: Label, **changes: Any) -> Label:
    with locked(label.project) as project:
        label = project.labels.get(pk=label.pk)
        if any(getattr(label, field) != changes[field] for field in changes.keys() - {"key", "description"}):
            _refuse_if_fixed(project)
        if project.kind == Kind.PAGE and changes.get("positive", label.positive) != label.positive:
            tell(positives_changed, project)
        for field, value in changes.items():
            setattr(label, field, value)
        label.name, label.key = label_name(project, label.name), "" if label.archived else label.key.lower()
        if label.key and label.key not in label_keys(project):
            taken = ", ".join(_workbench_keys(project).upper())
            raise Refusal(f"A label's key is a digit or a letter other than {taken}.")
        label.positive &= project.kind != Kind.SPAN
        others = project.labels.exclude(pk=label.pk)
        for merged in others.filter(name__iexact=label.name).exclude(merged_into=None):
            merged.name = f"{merged.name[:20]} (merged {merged.pk})"  # its id lives on in models and their finds
            merged.save()
        if others.filter(name__iexact=label.name).exists():
            raise Conflict(f"The project already has a label {label.name}. Merge the two instead.")
        if label.key and (holder := others.filter(key=label.key).first()):
            raise Conflict(f"The key {label.key.upper()} belongs to {holder.name}.")
        label.save()
    return label


def delete_label(label: Label) -> None:
    _refuse_if_fixed(label.project)
    with locked(label.project):
        answers = label.annotations.values("task").distinct().count()
        spans = label.spans.values("annotation__task", "start", "end").distinct().count()
        if used := answers + spans:
            what = ("answer" if answers else "span") + "s" * (used > 1)
            raise Conflict(f"{label.name} is used by {used} {what}. Archive or merge it instead.")
        if label.golds.exists() or label.gold_spans.exists() or label.rules.exists():
            raise Conflict(f"{label.name} is used by a gold answer or a rule. Archive or merge it instead.")
        drafts = label.project.tasks.filter(draft__isnull=False).values_list("draft", flat=True)
        if any(span["label"] == label.pk for draft in drafts for span in draft or ()):
            raise Conflict(f"{label.name} is used on a page that someone is working on. Archive it instead.")
        label.delete()


def label_name(project: Project, typed: str) -> str:
    """A page label takes the template's style, so `sheet music` is SHEET-MUSIC. Taggers care how theirs are spelt."""
    name = unicodedata.normalize("NFC", typed)
    name = "-".join(name.upper().replace("_", " ").split()) if project.kind == Kind.PAGE else " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A label's name must have 1 to {_LONGEST_NAME} printable characters, unlike {name[:50]!r}.")
    if name in ("SKIP", "SKIPPED"):
        raise Refusal("A skip is not a label: press S to skip a page.")
    if name == "O":
        raise Refusal("O is the tag for no label, so it cannot name one.")
    return name
