from django.dispatch import Signal

book_added = Signal()  # after commit, with `book`
book_imported_again = Signal()  # with `book`, when an import meets a book that is stored already
text_changed = Signal()  # after commit, with `book_id` and `page_ids`, when pages get a new version of their text
book_described = Signal()  # after commit, with `book_id`, when its title, creator or year changes
language_changed = Signal()  # after commit, with `book_id`, when the language that it is read in may have changed
