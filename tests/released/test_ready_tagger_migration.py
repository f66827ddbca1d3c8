"""The first release's ready tagger becomes a suggester, and goes on suggesting with no worker."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import Site

_CHOOSE_A_TAGGER = """
UPDATE active_learning_entityplan
SET ready_tagger = 'dslim/bert-base-NER', ready_labels = '["DATE", "person"]', suggest_on_overlap = 1, recipe = 'none';
UPDATE annotations_task SET state = 'open' WHERE id = {task};
DELETE FROM annotations_span;
INSERT INTO active_learning_prediction (project_id, page_id, source, version, spans, uncertainty) VALUES
({project}, {page}, 'ready', 'dslim/bert-base-NER', '[[0, 2, "person"], [3, 5, "DATE"]]', 0),
({project}, {page}, 'ready', 'an/earlier-one', '[]', 0);
"""
_A_TASK = """
SELECT task.id, task.project_id, page_id, label.id FROM annotations_task task
JOIN annotations_draw draw ON draw.id = draw_id JOIN active_learning_entityplan USING (project_id)
JOIN annotations_label label ON label.project_id = task.project_id AND label.name = 'PER'
"""
_ASK = """
import json
from active_learning.models import Prediction
from annotations.models import Task
from tests.support.team import Member

def get(member, route):
    return member.client.get("/api/projects/{project}/" + route, HTTP_HOST="localhost").json()

admin = Member.named("admin")
annotator = Member("", Task.objects.get(pk={task}).annotator)
print(json.dumps([
    get(admin, "entities/models/"),
    get(admin, "suggesters/")["suggesters"],
    get(annotator, "tasks/{task}/suggestions/")["spans"],
    Prediction.objects.filter(version__contains="/").count(),
]))
"""


@pytest.mark.stack("embedded")
def test_a_ready_tagger_keeps_its_settings_labels_and_predictions(tmp_path):
    zipfile.ZipFile(Path(__file__).parent / "0.1.0/data.zip").extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/scansion.sqlite3")) as database:
        ids = dict(zip(("task", "project", "page", "label"), database.execute(_A_TASK).fetchall()[0], strict=True))
        database.executescript(_CHOOSE_A_TAGGER.format(**ids))
    with Site(tmp_path) as site:
        for command in (["migrate"], ["shell", "-v", "0", "-c", _ASK.format(**ids)]):
            done = site.command(*command)
            assert done.returncode == 0, done.stderr
    learning, (suggester,), spans, left_behind = json.loads(done.stdout)
    assert (learning["plan"]["ready_tagger"], learning["plan"]["suggest_on_overlap"]) == ("dslim/bert-base-NER", True)
    labels = [{"name": "DATE", "label": None}, {"name": "person", "label": ids["label"]}]
    assert learning["ready_labels"] == suggester["labels"] == labels
    span = {"start": 0, "end": 2, "label": ids["label"], "source": "ready", "link": "", "suggester": suggester["id"]}
    assert spans == [span]
    assert left_behind == 0
