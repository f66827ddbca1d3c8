from django.dispatch import Signal

poems_changed = Signal()  # after commit, with `collection_id`
poems_assembled = Signal()  # after commit, with `book_id`, even if only an author or a check may have changed
works_regrouped = Signal()  # after commit
