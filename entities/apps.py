from importlib import import_module

from django.apps import AppConfig


class EntitiesConfig(AppConfig):
    name = "entities"

    def ready(self) -> None:
        import_module("entities.receivers")
