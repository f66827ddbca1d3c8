from base64 import b64encode
from email.utils import formatdate
from time import time
from traceback import format_exception

import pytest
from lxml import etree

from formats.annotated.documents import Document
from suggesters import servers
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed
from suggesters.ml_backend import MlBackend
from suggesters.servers import Server, ServerBusy, post_json
from suggesters.task import LabellingTask
from tests.support.ml_backend import MockBackend

SPANS = LabellingTask(["PER", "LOC"])
PAGES = LabellingTask(["PER", "LOC"], whole_page=True)
TEXT = "\U0001d504 Helen of\nTroy"
KEY = "sk-very-secret"


@pytest.fixture
def backend():
    with MockBackend() as mock:
        yield mock


def answer(backend, results, task=SPANS):
    backend.reply = lambda handler: handler.send(200, {"results": results})
    (page,) = MlBackend(backend.server(), task).predict([Document(TEXT)])
    return page


def labelled(start, end, labels=("PER",), **more):
    return {"type": "labels", "value": {"start": start, "end": end, "labels": labels, **more}}


def test_it_is_set_up_once_and_asked_about_each_text(backend):
    pages = MlBackend(backend.server(), SPANS).predict([Document(TEXT), Document(" "), Document("Nobody")])
    spans = [PredictedSpan(2, 7, "PER", 0.9), PredictedSpan(11, 15, "LOC", 0.9)]
    assert [list(page.spans) for page in pages] == [spans, [], []]
    assert [path for path, _ in backend.requests] == ["/health", "/setup", "/predict", "/predict"]


def test_page_labels(backend):
    pages = MlBackend(backend.server(), PAGES).predict([Document("Troy"), Document("Nobody")])
    assert pages == [PredictedPage(label="LOC", score=0.9), PredictedPage()]


def test_the_surest_choice_is_the_pages_label(backend):
    choices = [{"value": {"choices": [label]}, "score": score} for label, score in (("PER", 0.2), ("LOC", 0.7))]
    page = answer(backend, [{"result": [*choices, labelled(2, 7)]}], PAGES)
    assert page == PredictedPage(label="LOC", score=0.7, dropped=2)
    assert answer(backend, [{"result": [{"value": {"choices": ["PER"]}}], "score": 0.6}], PAGES).score == 0.6


def test_labels_stay_text_in_the_config(backend):
    labels = ['"/><Label value="x', "R&D <b>", "Straße"]
    assert MlBackend(backend.server(), LabellingTask(labels)).set_up() == "mock-1"
    assert etree.fromstring(backend.requests[1][1]["schema"]).xpath("//Label/@value") == labels


@pytest.mark.parametrize(
    "shape",
    [
        lambda prediction: [prediction],
        lambda prediction: [[{"result": [], "score": 0.1}, prediction]],
        lambda prediction: {"predictions": [prediction]},
    ],
)
def test_the_shapes_of_a_reply(backend, shape):
    assert answer(backend, shape({"result": [labelled(2, 7)], "score": 0.5})).spans == [PredictedSpan(2, 7, "PER")]


@pytest.mark.parametrize("results", [[], [[]], [{"result": []}], [{"result": None}]])
def test_nothing_found(backend, results):
    assert answer(backend, results) == PredictedPage([])


@pytest.mark.parametrize("results", [None, "ok", [{}], [3], [{"result": "x"}], [{"result": []}] * 2, {"a": 1}])
def test_another_shape_is_a_failure_and_not_an_empty_page(backend, results):
    with pytest.raises(SuggesterFailed, match="did not reply as a Label Studio ML backend does"):
        answer(backend, results)


def test_spans_that_are_not_in_the_text_are_counted(backend):
    bad = [
        *(labelled(*place) for place in [(-5, 15), (7, 2), (11, 16), (1, 2), (2.5, 7), (None, 7), (True, 7)]),
        labelled(2, 7, text="Paris"),
        labelled(2, 7, labels=[]),
        labelled(2, 7, labels=[{"a": 1}]),
        {"type": "relation"},
        "span",
    ]
    page = answer(backend, [{"result": [*bad, labelled(2, 7), labelled(2, 7)]}])
    assert page == PredictedPage([PredictedSpan(2, 7, "PER")], dropped=len(bad))


@pytest.mark.parametrize(
    "result",
    [
        labelled("2", "15"),
        labelled(1, 15, labels="PER"),
        labelled(2, 15, text="helen of troy"),
        labelled(2, 15, text="Helen of\\nTroy"),
        labelled(3, 16, text="Helen of\nTroy"),  # in UTF-16 units
        labelled(2, 15) | {"score": 87},
        labelled(2, 15) | {"score": float("nan")},
    ],
)
def test_ways_to_give_one_span(backend, result):
    assert answer(backend, [{"result": [result]}]) == PredictedPage([PredictedSpan(2, 15, "PER")])


@pytest.mark.parametrize(
    ("key", "header"), [(KEY, f"Bearer {KEY}"), ("ann:secret", "Basic " + b64encode(b"ann:secret").decode())]
)
def test_the_key_is_sent(backend, key, header, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login other password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    backend.authorization = header
    assert MlBackend(backend.server(key), SPANS).predict([Document(TEXT)])[0].spans
    with pytest.raises(SuggesterFailed, match="asks for a key"):
        MlBackend(backend.server(), SPANS).set_up()


@pytest.mark.parametrize(
    ("status", "content", "message"),
    [
        (400, {"error": {"message": f"Too long\nfor {KEY}."}}, "the error 400: Too long for (the key)."),
        (500, {"detail": "x" * 295 + KEY}, "the error 500: xxx"),
        (401, {"error": f"{KEY[:7]}*** is wrong"}, "refused the key (error 401)."),
        (500, b"<html>Traceback", "answered with the error 500."),
        (200, b"<html>", "did not reply with a JSON object"),
        (200, b"[" * 100_000, "did not reply with a JSON object"),
        (200, b" " * (servers.MAX_REPLY_BYTES + 1), "sent more than the limit of 8 MB"),
    ],
    ids=range(7),
)
def test_failures_name_the_cause_and_never_the_key(backend, status, content, message):
    backend.reply = lambda handler: handler.send(status, content)
    server = backend.server(KEY)
    with pytest.raises(SuggesterFailed) as failure:
        post_json(server, "predict", {})
    assert message in str(failure.value)
    assert KEY[:5] not in "".join(format_exception(failure.value)) + repr(server)


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [(429, {"Retry_After": "7"}, 7), (503, {}, None), (429, {"Retry_After": "soon"}, None)],
)
def test_a_busy_server_says_how_long_to_wait(backend, status, headers, seconds):
    backend.reply = lambda handler: handler.send(status, **headers)
    with pytest.raises(ServerBusy) as busy:
        post_json(backend.server(), "predict", {})
    assert busy.value.seconds == seconds


def test_the_wait_may_be_given_as_a_date(backend):
    backend.reply = lambda handler: handler.send(429, Retry_After=formatdate(time() + 3600, usegmt=True))
    with pytest.raises(ServerBusy) as busy:
        post_json(backend.server(), "predict", {})
    assert 3000 < busy.value.seconds <= 3600


def test_a_redirect_is_followed_only_on_the_same_server(backend):
    backend.reply = lambda handler: handler.send(308, Location="/predict/")
    assert MlBackend(backend.server(), SPANS).predict([Document(TEXT)])[0].spans
    with MockBackend() as other:
        backend.reply = lambda handler: handler.send(307, Location=f"{other.url}/predict")
        with pytest.raises(SuggesterFailed, match="which this site does not call"):
            post_json(backend.server(KEY), "predict", {})
        assert other.requests == []


def test_a_silent_server_and_a_dead_one(backend):
    backend.reply = lambda _: backend.stopping.wait()
    with pytest.raises(SuggesterFailed, match=r"did not answer within 0\.1 seconds"):
        post_json(backend.server(), "predict", {}, seconds=0.1)
    backend.close()
    with pytest.raises(SuggesterFailed, match="could not be reached"):
        post_json(backend.server(), "predict", {})


@pytest.mark.parametrize(
    ("url", "key"),
    [("localhost:9090", ""), ("http://a:port", ""), (f"http://ann:{KEY}@a", ""), ("http://a", f"{KEY}\nHost: b")],
)
def test_a_wrong_address_or_key_is_refused_without_being_repeated(url, key):
    with pytest.raises(ValueError, match="a server's") as refusal:
        Server("Tagger", url, key)
    assert KEY not in str(refusal.value)
