# ruff: noqa: PLC0415 - the receivers need the models, which are not loaded before ready()
from importlib import import_module

from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.core.signals import answer_saved, positives_changed
        from annotations.queue.following import update_followers
        from annotations.queue.pool import enrol_added_book
        from corpus.signals import book_added

        book_added.connect(enrol_added_book)
        answer_saved.connect(update_followers)
        positives_changed.connect(update_followers)
        for feature in ("imports", "releases"):
            import_module(f"annotations.{feature}.job_kinds")
