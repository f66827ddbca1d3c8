"""Label Studio 1.23.2, over HTTP and in Chromium."""

import json
import time
import uuid
from collections.abc import Sequence
from typing import Any, Self

import requests

from benchmarks.peer_drivers.browser import drag_over, kilobytes, open_page, time_next
from benchmarks.peer_drivers.load import ANSWERED, CLASS_LABELS, SPAN_LABELS, Cycle, corpus, five_spans, median_ms

_LABELS = "".join(f'<Label value="{label}"/>' for label in SPAN_LABELS)
_CHOICES = "".join(f'<Choice value="{label}"/>' for label in CLASS_LABELS)
_CONTROLS = {
    "span": f'<Labels name="ner" toName="text">{_LABELS}</Labels>',
    "class": f'<Choices name="cls" toName="text">{_CHOICES}</Choices>',
}
_TEXT = ".lsf-htx-richtext"
_BLOCKED = ["*heidi-tips*"]  # this route makes the server fetch from GitHub


class LabelStudio:
    def __init__(self, url: str, user: str, password: str, form: str = "/user/login/") -> None:
        self.url = url
        self.password = password
        self.http = requests.Session()
        self.call("GET", form)
        token = self.http.cookies["csrftoken"]
        self.call(
            "POST",
            form,
            data={"email": user, "password": password, "persist_session": "on", "csrfmiddlewaretoken": token},
        )

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.http.request(method, self.url + path, timeout=300, **options)
        if not response.ok:
            raise RuntimeError(f"{response.status_code} {method} {path.split('?')[0]}")
        return response

    def colleague(self, project: int, name: str) -> Self:
        """Whoever is invited is in every project."""
        token = self.call("GET", "/api/invite").json()["token"]
        return type(self)(self.url, f"{name}@example.com", self.password, f"/user/signup/?token={token}")

    def load(self, kind: str) -> tuple[int, float]:
        """A new project with all the texts, and the seconds that their import took."""
        return self._create(kind, corpus())

    def new_project(self, controls: str) -> int:
        config = f'<View>{controls}<Text name="text" value="$text"/></View>'
        return int(self.call("POST", "/api/projects", json={"title": "bench", "label_config": config}).json()["id"])

    def upload(self, project: int, body: bytes) -> None:
        self.call("POST", f"/api/projects/{project}/import", files={"tasks.json": ("tasks.json", body)})

    def download(self, project: int, kind: str = "JSON") -> bytes:
        return self.call("GET", f"/api/projects/{project}/export?exportType={kind}&download_all_tasks=true").content

    def _create(self, kind: str, texts: Sequence[str]) -> tuple[int, float]:
        project = self.new_project(_CONTROLS[kind])
        body = json.dumps([{"text": text} for text in texts]).encode()
        began = time.perf_counter()
        self.upload(project, body)
        return project, time.perf_counter() - began

    def export_seconds(self) -> float:
        first, *others = corpus()
        project, _ = self._create("span", [first])
        tasks = [
            {"data": {"text": text}, "annotations": [{"result": _result("span", text)}] if n < ANSWERED else []}
            for n, text in enumerate(others)
        ]
        self.call("POST", f"/api/projects/{project}/import", json=tasks)
        began = time.perf_counter()
        self.download(project)
        return time.perf_counter() - began

    def _next_task(self, project: int) -> Any:
        body = {
            "ordering": [],
            "selectedItems": {"all": False, "included": []},
            "filters": {"conjunction": "and", "items": []},
            "project": str(project),
        }
        return self.call("POST", f"/api/dm/actions?id=next_task&project={project}", json=body).json()

    def annotator(self, project: int, kind: str, first_item: int) -> Cycle:
        """The calls that the label stream makes on Submit. The server chooses the items."""
        held = [self._next_task(project)]

        def cycle() -> None:
            task = held.pop() if held else self._next_task(project)
            answer = {
                "result": _result(kind, task["data"]["text"]),
                "lead_time": 1.0,
                "draft_id": 0,
                "project": project,
            }
            self.call("POST", f"/api/tasks/{task['id']}/annotations?project={project}", json=answer)
            held.append(self._next_task(project))
            self.call("GET", f"/api/label_links?project={project}&expand=label")

        return cycle

    def in_browser(self, project: int, kind: str, items: int) -> tuple[float, float]:
        """The median ms from a key press to the next text, and the kB of scripts."""
        with open_page(self.url, self.http.cookies, _BLOCKED) as (page, scripts):
            page.goto(f"/projects/{project}/data?labeling=1")
            page.wait_for_selector(_TEXT)
            page.wait_for_timeout(1000)
            transferred = kilobytes(scripts)
            times = []
            for _ in range(items):
                if kind == "class":
                    page.keyboard.press("1")
                else:
                    for start, end, label in five_spans(page.inner_text(_TEXT)):
                        page.keyboard.press(str(SPAN_LABELS.index(label) + 1))
                        drag_over(page, _TEXT, start, end)
                times.append(time_next(page, _TEXT, "Control+Enter"))
                page.wait_for_timeout(500)
        return median_ms(times), transferred


def _result(kind: str, text: str) -> list[dict[str, Any]]:
    if kind == "class":
        return [_region("cls", "choices", {"choices": [CLASS_LABELS[0]]})]
    return [
        _region("ner", "labels", {"start": start, "end": end, "text": text[start:end], "labels": [label]})
        for start, end, label in five_spans(text)
    ]


def _region(control: str, kind: str, value: dict[str, Any]) -> dict[str, Any]:
    return {"id": uuid.uuid4().hex[:10], "from_name": control, "to_name": "text", "type": kind, "value": value}
