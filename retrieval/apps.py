from importlib import import_module

from django.apps import AppConfig


class RetrievalConfig(AppConfig):
    name = "retrieval"

    def ready(self) -> None:
        for module in ("receivers", "indexes.job_kinds", "resources.job_kinds", "judging.job_kinds"):
            import_module(f"retrieval.{module}")
