"""Making a release, and reading its ZIP."""

import io
import json
import os
import subprocess
import sys
import zipfile

from tests.support.team import run_jobs


def release(team, name, **options):
    made = team.admin.post(team.path + "releases/", name=name, **options)
    run_jobs()
    return f"{team.path}releases/{made['id']}/"


def opened(team, path):
    return zipfile.ZipFile(io.BytesIO(team.admin.download(path + "download/")))


def gold_of(bundle):
    names = [name for name in bundle.namelist() if name.startswith("gold/") and name.endswith(".jsonl")]
    return [json.loads(line) for name in names for line in bundle.open(name)]


def loaded_by_datasets(folder):
    script = """import datasets, json, sys
print(json.dumps({name: {k: len(v) for k, v in datasets.load_dataset(sys.argv[1], name).items()}
    for name in datasets.get_dataset_config_names(sys.argv[1])}))"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder.parent / "hf")}
    return json.loads(subprocess.check_output([sys.executable, "-c", script, folder], env=offline))
