from importlib import import_module

from django.apps import AppConfig


class RetrievalConfig(AppConfig):
    name = "retrieval"

    def ready(self) -> None:
        import_module("retrieval.actions")  # which listens for new books
        import_module("retrieval.judging.job_kinds")
