from active_learning.models.chat import ChatAllowance, ChatReply
from active_learning.models.entities import (
    NO_MODEL,
    EntityModel,
    EntityPlan,
    LikelySpanError,
    Prediction,
)
from active_learning.models.evidence import PageDisagreement, SuggestionArm
from active_learning.models.pages import (
    DEFAULT_TERMS,
    Audit,
    ModelVersion,
    SamplingPlan,
    StoredProfile,
    StoredScores,
    default_weights,
)
from active_learning.models.plans import next_training
from active_learning.models.suggesters import (
    MOST_TRIES,
    StoredWordList,
    Suggester,
    SuggesterPrediction,
    SuggestionPlan,
    WaitingPage,
)

__all__ = [
    "DEFAULT_TERMS",
    "MOST_TRIES",
    "NO_MODEL",
    "Audit",
    "ChatAllowance",
    "ChatReply",
    "EntityModel",
    "EntityPlan",
    "LikelySpanError",
    "ModelVersion",
    "PageDisagreement",
    "Prediction",
    "SamplingPlan",
    "StoredProfile",
    "StoredScores",
    "StoredWordList",
    "Suggester",
    "SuggesterPrediction",
    "SuggestionArm",
    "SuggestionPlan",
    "WaitingPage",
    "default_weights",
    "next_training",
]
