import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.files import write

TRAIN = "The\tB-PER\tO\nking\tI-PER\tO\nof\tI-PER\tO\nTroy\tI-PER\tB-LOC\n\nthe\tO\tO\nend\tO\tO\n"
POEM = {"text": "Troy fell.\nWoe", "spans": [{"start": 0, "end": 14, "label": "POETRY", "region": True}]}


def describe(*arguments):
    out = io.StringIO()
    call_command("describe_dataset", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


def test_each_part_and_their_total(tmp_path):
    skipped = {"text": "Unread words", "spans": [], "status": "skipped"}
    write(tmp_path, {"train.tsv": TRAIN, "b.jsonl": f"{json.dumps(POEM)}\n{json.dumps(skipped)}"})
    parts = (tmp_path / "train.tsv", f"test={tmp_path / 'b.jsonl'}")
    found = describe(*parts, "--json")
    assert list(found) == ["train.tsv", "test", "all"]
    assert found["all"] == {
        "examples": 2,
        "tokens": 10,
        "unique_terms": 8,
        "example_length": 5,
        "spans": 2,
        "total_tags": 4,
        "tags_per_example": 2,
        "labels": {"LOC": 1, "PER": 1, "POETRY": 1},
    }
    assert "| Example length | 3.0 | 2.0 | 2.5 |" in describe(*parts, "--example", "line")
    with pytest.raises(CommandError, match="name of the total"):
        describe(f"all={parts[0]}", parts[1])
