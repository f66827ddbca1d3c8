"""Any server that speaks the protocol of Label Studio's ML backends."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from zlib import crc32

from lxml import etree

from formats.annotated.documents import Document
from formats.annotated.offsets import from_utf16, whole_number
from formats.errors import FormatError
from formats.tokens import Token, trimmed
from formats.web_calls import printable
from measures.folding import fold
from suggesters.base import PredictedPage, PredictedSpan, SuggesterFailed
from suggesters.servers import Server, get, post_json
from suggesters.task import LabellingTask

_SECONDS_FOR_HEALTH = 10
_LONGEST_LABEL = 200
_FIRST_PROJECT_ID = 10**9  # a backend keeps state by project, and may serve a Label Studio too


class MlBackend:
    """A key such as user:password is sent by basic authentication, as Label Studio sends it."""

    def __init__(self, server: Server, task: LabellingTask) -> None:
        self._server = server
        self._task = task
        self._basic_auth = ":" in server.key
        self._config = label_config(task)
        self._project_id = _FIRST_PROJECT_ID + crc32(self._config.encode()) % _FIRST_PROJECT_ID
        self._version: str | None = None

    def set_up(self) -> str:
        """Check that the server is up, and tell it the labels. Return the version of its model, which may be empty."""
        if self._version is None:
            get(self._server, "health", seconds=_SECONDS_FOR_HEALTH, basic_auth=self._basic_auth)
            reply = self._post("setup", schema=self._config, hostname="", access_token="", extra_params=None)
            self._version = printable(reply.get("model_version"), _LONGEST_LABEL)
        return self._version

    def predict(self, documents: Sequence[Document]) -> list[PredictedPage]:
        """Each text has a request of its own, since replies do not say which task they are for.

        Some backends read only the first task of a request, and others leave out those in which they find nothing.
        """
        return [self._predict(each.text) if each.text.strip() else PredictedPage() for each in documents]

    def _post(self, path: str, **body: Any) -> dict[str, Any]:
        return post_json(self._server, path, {"project": f"{self._project_id}.0", **body}, basic_auth=self._basic_auth)

    def _predict(self, text: str) -> PredictedPage:
        version = self.set_up()
        task_id = crc32(text.encode(errors="replace"))
        task = {"id": task_id, "project": self._project_id, "data": {"text": text}, "meta": {}}
        reply = self._post(
            "predict",
            tasks=[task | {"annotations": [], "predictions": []}],
            label_config=self._config,
            model_version=version,
            params={"login": None, "password": None, "context": None},
        )
        prediction = _prediction(reply)
        if prediction is None:
            raise SuggesterFailed(f"{self._server.name} did not reply as a Label Studio ML backend does.")
        results = prediction["result"] or []
        return _page_label(results, _score(prediction)) if self._task.whole_page else _spans(results, text)


def label_config(task: LabellingTask) -> str:
    """The names are those of Label Studio's own templates, which some backends take for granted."""
    view = etree.Element("View")
    etree.SubElement(view, "Text", name="text", value="$text")
    control = etree.SubElement(view, "Choices" if task.whole_page else "Labels", name="label", toName="text")
    for label in dict.fromkeys([*task.labels, *task.regions]):
        try:
            etree.SubElement(control, "Choice" if task.whole_page else "Label", value=label)
        except ValueError:
            raise SuggesterFailed(f"The label {label!r} has a character that XML cannot hold.") from None
    return etree.tostring(view, encoding="unicode")


def _prediction(reply: dict[str, Any]) -> dict[str, Any] | None:
    """The prediction for the one task; of several, the surest. None if the reply has another shape."""
    results = reply.get("results")
    if isinstance(results, dict):
        results = results.get("predictions")
    if not isinstance(results, list) or len(results) > 1:
        return None
    predictions = results[0] if results and isinstance(results[0], list) else results
    if not all(isinstance(each, dict) and isinstance(each.get("result", 0), list | None) for each in predictions):
        return None
    return max(predictions, key=lambda each: _score(each) or 0, default={"result": []})


def _score(*records: dict[str, Any]) -> float | None:
    """The first score that is a probability."""
    for record in records:
        score = record.get("score")
        if isinstance(score, int | float) and not isinstance(score, bool) and 0 <= score <= 1:
            return float(score)
    return None


def _value(result: object) -> dict[str, Any]:
    value = result.get("value") if isinstance(result, dict) else None
    return value if isinstance(value, dict) else {}


def _labels(given: object) -> list[str]:
    listed = given if isinstance(given, list) else [given]
    return [label for each in listed if (label := printable(each, _LONGEST_LABEL))]


def _page_label(results: list[Any], overall: float | None) -> PredictedPage:
    chosen = []
    dropped = 0
    for result in results:
        value = _value(result)
        labels = [] if "start" in value else _labels(value.get("choices"))
        chosen += [(label, _score(result, value)) for label in labels]
        dropped += not labels and value.get("choices") != []
    if not chosen:
        return PredictedPage(dropped=dropped)
    label, score = max(chosen, key=lambda choice: choice[1] or 0)
    return PredictedPage(label=label, score=overall if score is None else score, dropped=dropped + len(chosen) - 1)


def _spans(results: list[Any], text: str) -> PredictedPage:
    """The score of the whole prediction is not given to its spans."""
    spans: dict[tuple[int, int, str], PredictedSpan] = {}
    dropped = 0
    for result in results:
        value = _value(result)
        labels = _labels(value.get("labels"))
        place = _place(value, text)
        if place and labels:
            for label in labels:
                spans.setdefault((*place, label), PredictedSpan(*place, label, _score(result, value)))
        else:
            dropped += 1
    return PredictedPage([spans[place] for place in sorted(spans)], dropped=dropped)


def _place(value: dict[str, Any], text: str) -> Token | None:
    """Offsets count code points. If the quoted words are not there, they may count UTF-16 units, as in JavaScript."""
    try:
        start, end = whole_number(value.get("start")), whole_number(value.get("end"))
    except FormatError:
        return None
    quoted = value.get("text")
    if not isinstance(quoted, str) or not quoted:
        return _within(text, start, end)
    if _is_quoted(text[start:end], quoted) and (place := _within(text, start, end)):
        return place
    with suppress(FormatError):
        start, end = from_utf16(text, start), from_utf16(text, end)
        if _is_quoted(text[start:end], quoted):
            return _within(text, start, end)
    return None


def _within(text: str, start: int, end: int) -> Token | None:
    is_inside = 0 <= start < end <= len(text)
    return trimmed(text, start, end) if is_inside and text[start:end].strip() else None


def _is_quoted(words: str, quoted: str) -> bool:
    """A model's tokeniser may have changed spaces, case and accents. Label Studio writes a line break as \\n."""
    return words == quoted or fold(words).key == fold(quoted.replace("\\n", " ").removeprefix("##")).key
