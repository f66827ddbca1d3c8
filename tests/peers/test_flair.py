import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from formats.annotated.documents import Document
from suggesters import flair_server
from suggesters.ml_backend import MlBackend
from suggesters.servers import Server, ServerRefused, post_json
from suggesters.task import LabellingTask


@pytest.fixture(scope="module")
def models(peers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("flair")
    subprocess.run([peers / "flair/bin/python", "-I", Path(__file__).with_name("train_flair.py"), folder], check=True)
    return folder


@contextmanager
def serving(peers, model):
    command = [peers / "flair/bin/python", "-I", flair_server.__file__, model, "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            announcement = next(line for line in process.stdout if line.startswith("Serving at"))
            yield Server("Flair", announcement.split()[-1])
        finally:
            process.terminate()


def test_a_taggers_spans_are_placed_in_the_pages_text(peers, models):
    text = "\ufeff\u200b King  Aga-\n memnon left.\r\n\r\nHe sailed\ufe0f for New\nTroy."
    with serving(peers, models / "tagger.pt") as server:
        page, blank = MlBackend(server, LabellingTask(["PER", "LOC"])).predict([Document(text), Document("\u200b")])
        with pytest.raises(ServerRefused, match="error 400: Expected"):
            post_json(server, "predict", {"tasks": [{"data": {"image": "a.png"}}]})
    found = [(text[span.start : span.end], span.label) for span in page.spans]
    assert found == [("Aga-\n memnon", "PER"), ("New\nTroy", "LOC")]
    assert all(span.score > 0.9 for span in page.spans)
    assert not page.dropped
    assert not blank.spans


def test_a_classifier_labels_pages(peers, models):
    texts = [Document("King Agamemnon\nleft."), Document("He sailed for New Troy.")]
    with serving(peers, models / "classifier.pt") as server:
        pages = MlBackend(server, LabellingTask(["verse", "prose"], whole_page=True)).predict(texts)
    assert [page.label for page in pages] == ["verse", "prose"]
