from annotations.models.batches import Batch, BatchSource, BatchState, Seat
from annotations.models.feedback import Download
from annotations.models.gold import Cause, Decision, Gold, GoldMethod, GoldSpan
from annotations.models.guidelines import Guidelines, Rule, RuleKind
from annotations.models.judging import Candidate, Passage, RankerRun, RunResults, Topic
from annotations.models.machines import MachineAnswer
from annotations.models.people import CAN_LABEL, Invitation, Membership, Role
from annotations.models.projects import Kind, Label, Project
from annotations.models.queue import RANDOM, SERVED, WORK, Draw, DrawState, Opening, PoolPage
from annotations.models.releases import BookSplit, Release
from annotations.models.work import (
    ANSWERED,
    HELD,
    VOTES,
    Annotation,
    Feedback,
    Span,
    Status,
    SuggestionSource,
    SuggestionTally,
    Task,
    TaskState,
)

__all__ = [
    "ANSWERED",
    "CAN_LABEL",
    "HELD",
    "RANDOM",
    "SERVED",
    "VOTES",
    "WORK",
    "Annotation",
    "Batch",
    "BatchSource",
    "BatchState",
    "BookSplit",
    "Candidate",
    "Cause",
    "Decision",
    "Download",
    "Draw",
    "DrawState",
    "Feedback",
    "Gold",
    "GoldMethod",
    "GoldSpan",
    "Guidelines",
    "Invitation",
    "Kind",
    "Label",
    "MachineAnswer",
    "Membership",
    "Opening",
    "Passage",
    "PoolPage",
    "Project",
    "RankerRun",
    "Release",
    "Role",
    "Rule",
    "RuleKind",
    "RunResults",
    "Seat",
    "Span",
    "Status",
    "SuggestionSource",
    "SuggestionTally",
    "Task",
    "TaskState",
    "Topic",
]
