from django.dispatch import Signal

poems_changed = Signal()  # after commit, with `collection_id`
