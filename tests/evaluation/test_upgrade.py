import zipfile
from pathlib import Path

import pytest
import requests

from tests.support.services import wait_until
from tests.support.site import PASSWORD, Site


@pytest.mark.stack("embedded")
def test_a_stored_evaluation_keeps_its_rule_and_scores_and_gains_errors_by_measure(tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "released/0.1.0/data.zip").extractall(tmp_path / "data")
    with Site(tmp_path).start_lightly() as site:
        http = requests.Session()
        http.post(f"{site.url}/api/session/", json={"username": "admin", "password": PASSWORD}).raise_for_status()
        here = f"{site.url}/api/evaluations/1/"
        wait_until(lambda: http.get(here + "cells/1/2/?measure=token").json()["kinds"], "the cell is scored again")
        stored = http.get(here).json()
        assert (stored["lacking_is_missed"], stored["unscored"]) == (False, 0)
        assert [cell["totals"]["exact"]["f1"] for cell in stored["cells"]] == [pytest.approx(2 / 3)]
        assert http.get(here + "cells/1/2/differences/?measure=token").json()["total"] == 1
        assert http.get(here + "cells/1/2/").json()["details"] is None
        http.post(here + "networks/1/", headers={"X-CSRFToken": http.cookies["scansion_csrf"]}).raise_for_status()
        wait_until(lambda: http.get(here + "networks/1/").json()["report"], "the networks are compared")
        assert [each["source"] for each in http.get(here + "networks/1/").json()["report"]["overlaps"]] == [2]
