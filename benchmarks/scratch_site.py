"""A throwaway site for the benchmarks that need Django."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django


@contextmanager
def scratch_site() -> Iterator[None]:
    """Django, set up on a data folder that is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SCANSION_DATA=folder, DJANGO_SETTINGS_MODULE="labeling_site.settings")
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        django.setup()
        yield
