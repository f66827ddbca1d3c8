from importlib import import_module

from django.apps import AppConfig


class PoemsConfig(AppConfig):
    name = "poems"

    def ready(self) -> None:
        import_module("poems.receivers")
