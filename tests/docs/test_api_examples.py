import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.site import Site

PAGE = Path(__file__).resolve().parents[2] / "docs/how-to/use-the-api.md"


def test_the_api_examples_run_exactly_as_they_are_printed(tmp_path):
    script = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    with Site(tmp_path).start(workers=False) as site:
        admin = site.admin()
        admin.post("sample/")
        token = admin.http.headers["Authorization"].removeprefix("Token ")
        environment = os.environ | {"SCANSION_SITE": site.url, "SCANSION_TOKEN": token}

        ran = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
        )

        assert ran.returncode == 0, ran.stderr
        [project] = [each for each in admin.get("projects/") if each["name"] == "Opening words"]
        row = admin.get(f"projects/{project['id']}/export/spans.jsonl")

    [span] = row["spans"]
    first_word = row["text"].split()[0]
    assert span["label"] == "OPENING"
    assert row["text"][span["start"] : span["end"]] == first_word
    assert ran.stdout == f"labelled {first_word}\n"
