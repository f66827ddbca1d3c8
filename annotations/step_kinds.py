"""The function that undoes each kind of step."""

from annotations.adjudication import settling
from annotations.authorities import steps as entities
from annotations.imports import detail_saving, machine_answers, texts, undoing, withdrawal
from annotations.labels import actions as labels
from annotations.labels import merging
from annotations.projects import removal
from annotations.span_details import actions as definitions
from operations.steps import STEP_KINDS

STEP_KINDS.update(
    answers_entered=undoing.remove_imported_answers,
    answers_marked=machine_answers.unmark_answers,
    answers_withdrawn=withdrawal.restore_answers,
    author_added=withdrawal.remove_added_author,
    author_retired=withdrawal.reinstate_author,
    book_added=removal.remove_added_book,
    choices_added=detail_saving.remove_added_choices,
    definition_added=detail_saving.remove_added_definition,
    definition_deleted=definitions.undelete_definition,
    entities_added=entities.remove_added_entities,
    entities_changed=entities.revert_changes,
    import_marked=machine_answers.unmark_import,
    label_added=labels.remove_added_label,
    label_deleted=labels.undelete_label,
    label_merged=merging.unmerge_label,
    links_switched_on=entities.switch_off_links,
    machine_answers_added=machine_answers.remove_machine_answers,
    pages_settled=settling.undo_settling,
    texts_added=texts.remove_added_texts,
    texts_pooled=texts.unpool_texts,
)
