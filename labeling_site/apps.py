from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from labeling_site.sqlite.statistics import write_statistics


class SiteConfig(AppConfig):
    name = "labeling_site"

    def ready(self) -> None:
        import_module("labeling_site.celery")  # so that jobs are announced to this site's broker
        post_migrate.connect(write_statistics, sender=self)
