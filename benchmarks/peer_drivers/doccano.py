"""doccano 1.8.4, over HTTP and in Chromium."""

import json
import time
from typing import Any, Self

import requests

from benchmarks.peer_drivers.browser import drag_over, kilobytes, open_page, time_next
from benchmarks.peer_drivers.load import ANSWERED, CLASS_LABELS, SPAN_LABELS, Cycle, corpus, five_spans, median_ms

_TYPES = {"span": "SequenceLabeling", "class": "DocumentClassification"}
_RESOURCES = {"span": "SequenceLabelingProject", "class": "TextClassificationProject"}
_LABEL_ROUTES = {"span": "span-types", "class": "category-types"}
_SCREENS = {"span": "sequence-labeling", "class": "text-classification"}
_LINES = "svg text[id]"


class Doccano:
    def __init__(self, url: str, user: str, password: str) -> None:
        self.url = url
        self.password = password
        self.http = requests.Session()
        self.call("POST", "/auth/login/", json={"username": user, "password": password})
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.http.request(method, f"{self.url}/v1{path}", timeout=300, **options)
        if not response.ok:
            raise RuntimeError(f"{response.status_code} {method} {path.split('?')[0]}")
        return response

    def _wait(self, started: requests.Response) -> None:
        for _ in range(1200):
            if self.call("GET", f"/tasks/status/{started.json()['task_id']}").json()["ready"]:
                return
            time.sleep(0.25)
        raise TimeoutError("a background task did not finish")

    def colleague(self, project: int, name: str) -> Self:
        self.call(
            "POST", "/users/create", json={"username": name, "password1": self.password, "password2": self.password}
        )
        user = next(each["id"] for each in self.call("GET", "/users").json() if each["username"] == name)
        role = next(each["id"] for each in self.call("GET", "/roles").json() if each["name"] == "annotator")
        self.call("POST", f"/projects/{project}/members", json={"user": user, "role": role})
        return type(self)(self.url, name, self.password)

    def new_project(self, kind: str) -> int:
        about = {
            "name": f"bench {kind}",
            "description": "bench",
            "project_type": _TYPES[kind],
            "resourcetype": _RESOURCES[kind],
        }
        settings = {"allow_overlapping": True, "single_class_classification": True}
        project = self.call("POST", "/projects", json=about | settings).json()["id"]
        keys = zip(SPAN_LABELS, "123", strict=True) if kind == "span" else zip(CLASS_LABELS, "pn", strict=True)
        for label, key in keys:
            self.call("POST", f"/projects/{project}/{_LABEL_ROUTES[kind]}", json={"text": label, "suffix_key": key})
        return int(project)

    def upload(self, project: int, kind: str, body: bytes, encoding: str = "utf_8") -> None:
        upload = self.call("POST", "/fp/process/", files={"filepond": ("items.jsonl", body)}).text
        form = {"format": "JSONL", "column_data": "text", "column_label": "label", "encoding": encoding}
        form["task"] = _TYPES[kind]
        self._wait(self.call("POST", f"/projects/{project}/upload", json=form | {"uploadIds": [upload]}))

    def download(self, project: int) -> bytes:
        """A ZIP with a file for each member."""
        job = self.call("POST", f"/projects/{project}/download", json={"format": "JSONL", "exportApproved": False})
        self._wait(job)
        return self.call("GET", f"/projects/{project}/download?taskId={job.json()['task_id']}").content

    def load(self, kind: str, answered: int = 0) -> tuple[int, float]:
        """A new project with all the texts, and the seconds that their import took."""
        project = self.new_project(kind)
        rows = ({"text": text, "label": five_spans(text) if n < answered else []} for n, text in enumerate(corpus()))
        body = "\n".join(map(json.dumps, rows)).encode()
        began = time.perf_counter()
        self.upload(project, kind, body)
        return project, time.perf_counter() - began

    def export_seconds(self) -> float:
        project, _ = self.load("span", ANSWERED)
        began = time.perf_counter()
        self.download(project)
        return time.perf_counter() - began

    def annotator(self, project: int, kind: str, first_item: int) -> Cycle:
        return _Annotator(self, f"/projects/{project}", kind, first_item).cycle

    def in_browser(self, project: int, kind: str, items: int) -> tuple[float, float]:
        """The median ms from a key press to the next text, and the kB of scripts."""
        with open_page(self.url, self.http.cookies) as (page, scripts):
            page.goto(f"/projects/{project}/{_SCREENS[kind]}?page=61")
            page.get_by_text("Item0").first.wait_for()
            page.wait_for_timeout(1000)
            transferred = kilobytes(scripts)
            times = []
            for item in range(items):
                if kind == "class":
                    page.keyboard.press("p")
                    page.wait_for_timeout(300)
                elif item in (1, items - 1):  # spans are saved as they are drawn, before the timed key
                    for start, end, label in five_spans("".join(page.locator(_LINES).all_text_contents())):
                        page.keyboard.press(str(SPAN_LABELS.index(label) + 1))
                        page.wait_for_timeout(150)
                        with page.expect_response("**/relations", timeout=4000):
                            drag_over(page, _LINES, start, end)
                        page.wait_for_timeout(250)
                with page.expect_response("**/metrics/progress"):
                    page.keyboard.press("Enter")
                page.wait_for_timeout(200)
                times.append(time_next(page, "main", "ArrowRight"))
                page.wait_for_timeout(400)
        return median_ms(times), transferred


class _Annotator:
    """The calls that the labelling page makes to label, confirm and turn the page."""

    def __init__(self, client: Doccano, project_path: str, kind: str, offset: int) -> None:
        self._call = client.call
        self._project = project_path
        self._of_spans = kind == "span"
        self._offset = offset
        labels = self._call("GET", f"{project_path}/{_LABEL_ROUTES[kind]}").json()
        self._ids = {each["text"]: each["id"] for each in labels}
        self._show()

    def _show(self) -> None:
        query = f"limit=1&offset={self._offset}&confirmed=&ordering=&q="
        item = self._call("GET", f"{self._project}/examples?{query}").json()["results"][0]
        self._text = item["text"]
        self._item = f"{self._project}/examples/{item['id']}"
        self._reload_labels()

    def _reload_labels(self) -> None:
        for part in ("spans", "relations") if self._of_spans else ("categories",):
            self._call("GET", f"{self._item}/{part}")

    def cycle(self) -> None:
        try:
            if self._of_spans:
                for start, end, label in five_spans(self._text):
                    span = {"label": self._ids[label], "start_offset": start, "end_offset": end}
                    self._call("POST", f"{self._item}/spans", json=span)
                    self._reload_labels()
                self._call("POST", f"{self._item}/states", json={})
                self._show()
            else:
                self._call("POST", f"{self._item}/categories", json={"label": self._ids[CLASS_LABELS[0]]})
                self._reload_labels()
                self._call("POST", f"{self._item}/states", json={})
                self._call("GET", self._item)
            self._call("GET", f"{self._project}/metrics/progress")
        finally:
            self._offset += 1
            self._show()
