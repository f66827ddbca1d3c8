"""The function that undoes each kind of step."""

from annotations.actions import labels, merging, settling
from operations.steps import STEP_KINDS

STEP_KINDS.update(
    label_added=labels.remove_added_label,
    label_deleted=labels.undelete_label,
    label_merged=merging.unmerge_label,
    pages_settled=settling.unsettle,
)
