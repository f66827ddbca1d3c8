# ruff: noqa: PLC0415 - these modules need the models, which are not loaded before ready()
from django.apps import AppConfig


class EntitiesConfig(AppConfig):
    name = "entities"

    def ready(self) -> None:
        from corpus.signals import text_changed
        from entities.carrying import carry_mentions

        text_changed.connect(carry_mentions)
