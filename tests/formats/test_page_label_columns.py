"""What a file of page labels holds besides its labels."""

import json

import pytest

from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from task_kinds.page_labels.kind import PageLabels

ROW = dict.fromkeys(PageLabels.release.table.columns, "1") | {"second_label": "PROSE", "notes": ""}


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", f"{','.join(ROW)}\n{','.join(ROW.values())}\n"), ("a.jsonl", json.dumps(ROW))]
)
def test_other_columns_are_named_but_not_those_of_our_own_export(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    reading = Reading()
    read_documents(tmp_path / name, reading, "page-labels")
    assert reading.notes == ["Columns left out: 1 (second_label)"]
