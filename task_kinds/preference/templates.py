"""The three answers of a preference project."""

from annotations.core.kind_parts import LabelSpec
from task_kinds.shared.preferences import LEFT, RIGHT

PREFERENCE = (
    LabelSpec(LEFT, "l", "The left one answers the query better"),
    LabelSpec(RIGHT, "r", "The right one answers it better"),
    LabelSpec("EQUAL", "e", "There is nothing to choose between them"),
)
