"""The site's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["SCANSION_DATA"] = tempfile.mkdtemp(prefix="scansion-tests-")
atexit.register(shutil.rmtree, os.environ["SCANSION_DATA"], ignore_errors=True)
for name in ("REDIS_URL", "SCANSION_PUBLIC_URL"):
    os.environ.pop(name, None)

from labeling_site.settings import *  # noqa: E402, F403
from labeling_site.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
NER_RECIPE, SEARCH_MODEL = "none", ""  # so that no test downloads a model unasked
ARCHIVE_URL = "http://127.0.0.1:9"  # so that no test can reach the real one
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # a file, since threads must share it
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
