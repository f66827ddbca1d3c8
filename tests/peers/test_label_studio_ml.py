import subprocess
from pathlib import Path

from formats.annotated.documents import Document
from suggesters.base import PredictedPage, PredictedSpan
from suggesters.ml_backend import MlBackend
from suggesters.servers import Server
from suggesters.task import LabellingTask


def test_a_backend_made_with_label_studios_kit_reads_our_labels_and_answers(peers, tmp_path):
    labels = ["PER", 'R&D "<Straße>"']
    texts = [Document("\U0001d504jax spoke")]
    command = [
        peers / "label-studio-ml/bin/python",
        "-I",
        Path(__file__).with_name("label_studio_backend.py"),
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as process:
        try:
            server = Server("Kit", f"http://127.0.0.1:{int(process.stdout.readline())}")
            spans = MlBackend(server, LabellingTask(labels)).predict(texts)
            pages = MlBackend(server, LabellingTask(labels, whole_page=True)).predict(texts)
        finally:
            process.terminate()
    assert spans == [PredictedPage([PredictedSpan(0, 4, labels[1], 0.75)])]
    assert pages == [PredictedPage(label=labels[1], score=0.75)]
