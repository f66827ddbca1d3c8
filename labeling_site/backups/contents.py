"""What a backup holds."""

from django.apps.registry import Apps
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Field, Model

from corpus.models import Collection

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

# Every field that names a file in storage.
STORED_FILES = {
    "corpus.page": "scan",
    "corpus.uploadedfile": "stored_name",
    "annotations.release": "file",
    "poems.poetryrelease": "file",
    "active_learning.modelversion": "file",
    "active_learning.entitymodel": "file",
    "evaluation.source": "file",
    "retrieval.searchresource": "table",
}
# What is made again when it is needed, or is true only of the running site.
LEFT_OUT = {
    "active_learning.storedprofile",
    "active_learning.storedscores",
    "entities.nameindex",
    "entities.indexedbook",
    "entities.name",
    "entities.indexedmention",
    "entities.indexedrelation",
    "entities.total",
    "retrieval.storedindex",
    "retrieval.installedencoder",
    "jobs.worker",
    "labeling_site.passwordtry",
    "sessions.session",
    "contenttypes.contenttype",
    "auth.permission",
    "auth.group_permissions",
    "auth.user_user_permissions",
}


def tables(apps: Apps) -> dict[str, type[Model]]:
    models = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    return {label: model for label, model in sorted(models.items()) if label not in LEFT_OUT}


def stored_fields(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if not field.generated]


def is_in_use() -> bool:
    present = connection.introspection.table_names()
    return any(model._meta.db_table in present and model._default_manager.exists() for model in (User, Collection))
