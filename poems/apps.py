from importlib import import_module

from django.apps import AppConfig


class PoemsConfig(AppConfig):
    name = "poems"

    def ready(self) -> None:
        for module in ("receivers", "releases.receivers", "releases.job_kinds"):
            import_module(f"poems.{module}")
