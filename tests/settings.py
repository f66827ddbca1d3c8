"""The site's settings, on a data folder that is thrown away."""

import os

from tests.support import services

for name in ("DATABASE_URL", "REDIS_URL", "SCANSION_PUBLIC_URL", "SCANSION_STORAGE_URL"):
    os.environ.pop(name, None)
os.environ["SCANSION_DATA"] = services.scratch_folder()
if services.HOSTED:
    os.environ |= services.shared_s3().variables()
    os.environ |= {"DATABASE_URL": services.new_database(), "REDIS_URL": services.Redis().url}

from labeling_site.settings import *  # noqa: E402, F403
from labeling_site.settings import DATABASES, TASK_KINDS  # noqa: E402

TASK_KINDS = [*TASK_KINDS, "tests.task_kinds.rating.Rating"]
PASSWORD_HASHERS = ["tests.support.hasher.QuickHasher"]
NER_RECIPE = "none"
SEARCH_MODEL = ""  # so that no test downloads a model unasked
ARCHIVE_URL = "http://127.0.0.1:9"  # so that no test can reach the real one
# These tests cut no power, so they need not wait for the disk.
if services.HOSTED:
    DATABASES["default"]["OPTIONS"] = {"options": "-c synchronous_commit=off"}
else:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
