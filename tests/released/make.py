# ruff: noqa: E402 - Django must be set up first
import json
import os
import sys
import zipfile
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_test_environment

from tests.released.replies import replies
from tests.support.routes import whole
from tests.support.team import Member
from tests.support.world import build

if __name__ == "__main__":
    folder = Path(__file__).parent / sys.argv[1]
    folder.mkdir()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    ids = build()
    said = replies(lambda route: whole(Member.named("admin").client.get(f"/api/{route}")), ids)
    (folder / "replies.json").write_text(json.dumps({"ids": ids, "replies": said}) + "\n")
    call_command("backup", folder / "backup.zip")
    connection.cursor().execute("VACUUM")
    connection.close()
    with zipfile.ZipFile(folder / "data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [settings.DATA_DIR / "scansion.sqlite3", *sorted((settings.DATA_DIR / "files").rglob("*"))]:
            archive.write(path, path.relative_to(settings.DATA_DIR))
