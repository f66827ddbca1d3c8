"""What each release stored opens whole: its data folder on the embedded stack, and its backup on both."""

import json
import zipfile
from pathlib import Path

import pytest
import requests

from tests.released.replies import replies
from tests.support.site import PASSWORD, Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/replies.json"))
_RUN_THE_MODELS = """from active_learning.models import *; from active_learning.classifier.scoring import Scorer
from active_learning.tagger.networks import load_network
from entities.indexing.updating import update_index
project = EntityModel.objects.get().project
update_index(project, lambda *_: None)
assert {"people", "model"} <= set(project.names.values_list("mentions__source", flat=True))
load_network(EntityModel.objects.get()); print(len(Scorer(ModelVersion.objects.earliest("pk")).book_scores(1)))"""


def holds(now, then):
    """A later release may add keys."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


def check(site, release):
    stored = json.loads((release / "replies.json").read_text())
    http = requests.Session()
    site.start(workers=False)
    http.post(f"{site.url}/api/session/", json={"username": "admin", "password": PASSWORD}).raise_for_status()
    said = replies(lambda route: http.get(f"{site.url}/api/{route}").content, stored["ids"])
    assert [route for route, then in stored["replies"].items() if not holds(said[route], then)] == []
    assert http.get(f"{site.url}/api/pages/1/image.jpg").headers["Content-Type"] == "image/jpeg"

    here = f"{site.url}/api/projects/{stored['ids']['relevance']}/"
    csrf = {"X-CSRFToken": http.cookies["scansion_csrf"]}
    assert http.post(here + "next/", json={}, headers=csrf).json()["tasks"]


@pytest.mark.stack("embedded")
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_data_folder_opens(release, tmp_path):
    zipfile.ZipFile(release / "data.zip").extractall(tmp_path / "data")
    with Site(tmp_path) as site:
        check(site, release)
        assert site.command("shell", "-v", "0", "-c", _RUN_THE_MODELS).stdout == "4\n"


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_backup_is_restored(release, tmp_path):
    with Site(tmp_path, fresh=True) as site:
        restored = site.command("restore", release / "backup.zip")
        assert restored.returncode == 0, restored.stderr
        check(site, release)
