import json
import subprocess
import sys
from pathlib import Path

import pytest

from formats.annotated.files import read_documents
from formats.annotated.reading import Reading
from tests.support.awkward_texts import awkward_answers, offsets, written


@pytest.mark.parametrize(("format_name", "suffix"), [("spacy", ".jsonl"), ("docbin", ".spacy")])
def test_spacy_finds_the_words_that_we_marked_and_gives_them_back(peers, tmp_path, monkeypatch, format_name, suffix):
    packages = next(peers.glob("spacy/lib/*/site-packages"))
    monkeypatch.setattr(sys, "path", [*sys.path, str(packages)])  # as if the extra were installed, for DocBin
    sent = awkward_answers()
    source = written(sent, tmp_path / f"in{suffix}", format_name)
    target = tmp_path / f"out{suffix}"

    command = [peers / "spacy/bin/python", "-I", Path(__file__).with_name("through_spacy.py"), source, target]
    run = subprocess.run(command, capture_output=True, text=True, check=False)

    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == [sorted(each.text[s.start : s.end] for s in each.spans) for each in sent]
    back = read_documents(target, Reading())
    assert offsets(back) == offsets(sent)
    assert [(each.status, each.page_label) for each in back] == [(each.status, each.page_label) for each in sent]
