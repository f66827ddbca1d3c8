"""The function that undoes each kind of step."""

from entities.authorities import like_mentions, merging, splitting
from entities.names.correcting import undo_corrections
from operations.steps import STEP_KINDS

STEP_KINDS.update(
    entity_merged=merging.unmerge_entity,
    groups_corrected=undo_corrections,
    link_remembered=like_mentions.forget_link,
    mentions_linked=like_mentions.unlink_mentions,
    mentions_moved=splitting.move_mentions_back,
)
