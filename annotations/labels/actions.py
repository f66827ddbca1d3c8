"""Adding, changing and deleting a project's labels. Answers point at the row, so a rename shows everywhere at once."""

import string
import unicodedata
from typing import Any

from django.contrib.auth.models import User

from annotations.core.locking import locked
from annotations.core.signals import notify, positives_changed
from annotations.core.task_kind import kind_of
from annotations.labels.colours import COLOURS
from annotations.models import LABELLED_WORK, Label, Project
from api_base.refusals import Conflict, Refusal
from corpus.naming import name_key
from corpus.text_versions.reading import text_at
from formats.messages import counted
from operations.recording import record
from operations.steps import Undone, kept, taken_back

MAX_LABELS = 200
_LONGEST_NAME = 40


def refuse_if_fixed(project: Project) -> None:
    if kind_of(project).labels.fixed:
        raise Refusal("This project's labels are fixed. Only their keys and descriptions can be changed.")


def label_keys(project: Project) -> list[str]:
    """The keys that a label may have, in the order in which they are given out."""
    reserved = kind_of(project).labels.reserved_keys
    return [key for key in "1234567890" + string.ascii_lowercase if key not in reserved]


def labels_by_name(project: Project) -> dict[str, Label]:
    """Return the labels by `name_key`. Merged ones are left out, since their names are free again."""
    return {name_key(label.name): label for label in project.labels.filter(merged_into=None)}


def add_label(project: Project, creator: User, name: str, region: bool = False) -> Label:
    """Add a label, or return the one that has this name, so that two people who think of it share one."""
    refuse_if_fixed(project)
    name = label_name(project, name)
    with locked(project):
        label = labels_by_name(project).get(name_key(name)) or create_label(project, creator, name, region)
    if label.archived:
        raise Refusal(f"An admin has archived {label.name}, so it is no longer offered.")
    return label


def create_label(project: Project, creator: User, name: str, region: bool) -> Label:
    """Needs the project's lock."""
    labels = labels_by_name(project).values()
    if len(labels) >= MAX_LABELS:
        raise Refusal(f"A project may have at most {MAX_LABELS} labels.")
    rules = kind_of(project).labels
    label = Label(project=project, name=name, region=region and rules.can_be_regions, created_by=creator)
    label.key = _free_key(project, preferred=name[0].lower() if rules.keyed_by_initial else "")
    colours_in_use = [each.colour for each in labels]
    label.colour = min(COLOURS, key=colours_in_use.count)
    _claim_name(label)
    label.save()
    return label


def _free_key(project: Project, preferred: str) -> str:
    taken = set(project.labels.values_list("key", flat=True))
    free = [key for key in label_keys(project) if key not in taken]
    return preferred if preferred in free else next(iter(free), "")


def _claim_name(label: Label) -> None:
    """Refuse a name that is in use. If a merged or deleted label still has it, rename that one."""
    for other in Label.with_deleted.filter(project=label.project_id).exclude(pk=label.pk):
        if name_key(other.name) != name_key(label.name):
            continue
        if not (other.deleted or other.merged_into_id):
            raise Conflict(f"The project already has a label {other.name}. Rename that one, or merge the two.")
        other.name = f"{other.name[:20]} ({'deleted' if other.deleted else 'merged'} {other.pk})"
        other.save()


def update_label(label: Label, **changes: Any) -> Label:
    with locked(label.project) as project:
        label = project.labels.get(pk=label.pk)
        changes = {field: value for field, value in changes.items() if value != getattr(label, field)}
        if changes.keys() - {"key", "description"}:
            refuse_if_fixed(project)
        can_be_positive = kind_of(project).labels.can_be_positive
        if "positive" in changes and can_be_positive:
            notify(positives_changed, project)
        if changes.get("region"):
            _refuse_unless_on_whole_lines(label)
        if "archived" in changes:
            _set_archived(label, changes.pop("archived"))
        for field, value in changes.items():
            setattr(label, field, value)
        label.name = label_name(project, label.name)
        label.key = "" if label.archived else label.key.lower()
        label.positive = label.positive and can_be_positive
        _check_key(label)
        _claim_name(label)
        label.save()
    return label


def _set_archived(label: Label, archived: bool) -> None:
    """An archived label gives up its key. When it is restored it gets that key back, if it is still free."""
    label.archived = archived
    if archived:
        label.former_key = label.key
        label.key = ""
    else:
        label.key = _free_key(label.project, preferred=label.former_key)


def _check_key(label: Label) -> None:
    if not label.key:
        return
    if label.key not in label_keys(label.project):
        taken = ", ".join(kind_of(label.project).labels.reserved_keys.upper())
        raise Refusal(f"A label's key is a digit or a letter other than {taken}.")
    if holder := label.project.labels.exclude(pk=label.pk).filter(key=label.key).first():
        raise Conflict(f"The key {label.key.upper()} belongs to {holder.name}.")


def _refuse_unless_on_whole_lines(label: Label) -> None:
    """Flat exports and agreement leave out labels for whole lines, so other spans would vanish."""
    answers = label.spans.filter(annotation__in=label.project.tasks.filter(LABELLED_WORK).values("latest"))
    golds = label.gold_spans.filter(gold__in=label.project.draws.values("gold"))
    for spans, answer, page in (
        (answers, "annotation", "annotation__task__draw__page"),
        (golds, "gold", "gold__draw__page"),
    ):
        # Each is judged on the text that it was made on, since a span on whole lines then stays on them.
        columns = ("start", "end", f"{answer}__text_version", page, f"{page}__text_version", f"{page}__text")
        for start, end, version, page_id, present_version, present_text in spans.values_list(*columns).iterator():
            text = present_text if version == present_version else text_at(page_id, version)
            before = text[:start].rpartition("\n")[2]
            after = text[end - 1 :].partition("\n")[0][1:]
            if before.strip() or after.strip():
                raise Conflict(
                    f"{label.name} is already used on part of a line, “{text[start:end][:60]}”. "
                    "Add another label for whole lines."
                )


def retire_label(label: Label) -> dict[str, Any]:
    """Take a label out of use, for a merge or a deletion. Returns what `reinstate_label` needs to undo that.

    The caller saves the label.
    """
    before = {"name": label.name, "archived": label.archived, "positive": label.positive}
    if not label.archived:
        _set_archived(label, True)
    label.positive = False
    return before


def reinstate_label(label: Label, before: dict[str, Any]) -> None:
    """Needs the project's lock."""
    label.name = before["name"]
    label.positive = before["positive"]
    label.deleted = False
    label.merged_into = None
    if label.archived and not before["archived"]:
        _set_archived(label, False)
    _claim_name(label)
    label.save()
    if label.positive:
        notify(positives_changed, label.project)


def delete_label(label: Label, by: User) -> None:
    """Hide an unused label. Its row stays, since an answer that is not yet saved may use it."""
    refuse_if_fixed(label.project)
    with locked(label.project) as project:
        label = project.labels.get(pk=label.pk)
        if use := _use_of(label):
            raise Conflict(f"{label.name} is used {use}. Archive or merge it instead.")
        operation = record(project.job_subject, "delete_label", f"Deleted the label {label.name}.", by)
        operation.add_step("label_deleted", label_id=label.pk, before=_hide(label))


def undelete_label(label_id: int, before: dict[str, Any]) -> Undone:
    with locked(Label.with_deleted.get(pk=label_id).project):
        label = Label.with_deleted.get(pk=label_id)
        if label.merged_into_id:
            raise Conflict(f"{before['name']} has since been merged into another label. Undo that first.")
        reinstate_label(label, before)
        Label.with_deleted.filter(merged_into=label).update(deleted=False)
    return Undone()


def remove_added_label(label_id: int) -> Undone:
    label = Label.objects.filter(pk=label_id).first()
    if not label:
        return Undone()
    with locked(label.project):
        if _use_of(label) or Label.objects.filter(merged_into=label).exists():
            return kept("label")
        _hide(label)
    return taken_back("label")


def _hide(label: Label) -> dict[str, Any]:
    before = retire_label(label)
    label.deleted = True
    label.save()
    Label.objects.filter(merged_into=label).update(deleted=True)
    return before


def _use_of(label: Label) -> str:
    """Say in words where the label is used. Empty if it is unused."""
    if answers := label.annotations.values("task").distinct().count():
        return f"by {counted(answers, 'answer')}"
    if spans := label.spans.values("annotation__task", "start", "end").distinct().count():
        return f"by {counted(spans, 'span')}"
    if label.golds.exists() or label.gold_spans.exists() or label.rules.exists():
        return "by a gold answer or a rule"
    drafts = label.project.tasks.filter(draft__isnull=False).values_list("draft", flat=True)
    if any(span["label"] == label.pk for draft in drafts for span in draft or ()):
        return "on a page that someone is working on"
    return ""


def label_name(project: Project, typed: str) -> str:
    """Return the name as the project's kind spells it, or refuse a name that no label may have."""
    name = kind_of(project).labels.spell(unicodedata.normalize("NFC", typed))
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise Refusal(f"A label's name must have 1 to {_LONGEST_NAME} printable characters, unlike {name[:50]!r}.")
    if name in ("SKIP", "SKIPPED"):
        raise Refusal("A skip is not a label: press S to skip a page.")
    if name == "O":
        raise Refusal("O is the tag for no label, so it cannot name one.")
    return name
