"""Each feature declares its own tables. Django finds them here, and so does all other code."""

from annotations.adjudication.models import Cause, Decision, Gold, GoldMethod, GoldSpan, ServedCase
from annotations.answers.models import (
    ANSWERED,
    HELD,
    LABELLED_WORK,
    Annotation,
    Feedback,
    Span,
    Status,
    SuggestionSource,
    SuggestionTally,
    Task,
    TaskState,
    is_new_to,
)
from annotations.authorities.models import LONGEST_LINK, Entity, OwnDescription, RememberedLink
from annotations.batches.models import Batch, BatchSource, BatchState, Participant
from annotations.blindness.models import Download, has_had_feedback
from annotations.candidates.models import Candidate, Passage, Topic
from annotations.guidelines.models import Guidelines, Rule, RuleKind
from annotations.imports.models import MachineAnswer
from annotations.people.models import CAN_LABEL, Cohort, CohortMember, Invitation, Membership, Role, imported_names
from annotations.projects.models import Label, Project
from annotations.queue.models import RANDOM, SERVED, SET_ASIDE, WORK, Draw, DrawState, Opening, PagePart, PoolPage
from annotations.releases.models import BookSplit, Release
from annotations.span_details.models import LONGEST_DEFINED_NAME, Attribute, AttributeType, Definition, RelationLabel

__all__ = [
    "ANSWERED",
    "CAN_LABEL",
    "HELD",
    "LABELLED_WORK",
    "LONGEST_DEFINED_NAME",
    "LONGEST_LINK",
    "RANDOM",
    "SERVED",
    "SET_ASIDE",
    "WORK",
    "Annotation",
    "Attribute",
    "AttributeType",
    "Batch",
    "BatchSource",
    "BatchState",
    "BookSplit",
    "Candidate",
    "Cause",
    "Cohort",
    "CohortMember",
    "Decision",
    "Definition",
    "Download",
    "Draw",
    "DrawState",
    "Entity",
    "Feedback",
    "Gold",
    "GoldMethod",
    "GoldSpan",
    "Guidelines",
    "Invitation",
    "Label",
    "MachineAnswer",
    "Membership",
    "Opening",
    "OwnDescription",
    "PagePart",
    "Participant",
    "Passage",
    "PoolPage",
    "Project",
    "RelationLabel",
    "Release",
    "RememberedLink",
    "Role",
    "Rule",
    "RuleKind",
    "ServedCase",
    "Span",
    "Status",
    "SuggestionSource",
    "SuggestionTally",
    "Task",
    "TaskState",
    "Topic",
    "has_had_feedback",
    "imported_names",
    "is_new_to",
]
