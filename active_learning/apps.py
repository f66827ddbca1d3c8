from importlib import import_module

from django.apps import AppConfig


class ActiveLearningConfig(AppConfig):
    name = "active_learning"

    def ready(self) -> None:
        for module in (
            "receivers",
            "corrected_text",
            "audits.job_kinds",
            "classifier.job_kinds",
            "evidence.receivers",
            "finder.job_kinds",
            "tagger.job_kinds",
            "suggesting.job_kinds",
            "suggesting.receivers",
        ):
            import_module(f"active_learning.{module}")
