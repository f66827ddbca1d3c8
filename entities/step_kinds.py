"""The function that undoes each kind of step."""

from entities.authorities import like_mentions
from operations.steps import STEP_KINDS

STEP_KINDS.update(
    link_remembered=like_mentions.forget_link,
    mentions_linked=like_mentions.unlink_mentions,
)
