# ruff: noqa: PLC0415 - these modules need the models, which are not loaded before ready()
from importlib import import_module

from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.core.signals import answer_saved, positives_changed
        from annotations.core.span_names import refresh_span_names
        from annotations.core.task_kind import all_kinds, check_kinds
        from annotations.queue.following import update_followers
        from annotations.queue.pool import enrol_added_book, enrol_pages_with_new_text
        from corpus.signals import book_added, text_changed

        check_kinds(all_kinds())

        book_added.connect(enrol_added_book)
        text_changed.connect(refresh_span_names)
        text_changed.connect(enrol_pages_with_new_text)
        answer_saved.connect(update_followers)
        positives_changed.connect(update_followers)

        # A worker must know their jobs, though it loads no route.
        import_module("annotations.imports.job_kinds")
        import_module("annotations.releases.job_kinds")
