"""A Label Studio ML backend on loopback, which takes requests apart as label-studio-ml-backend does."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lxml import etree

from suggesters.servers import Server


class MockBackend:
    """It marks each of `names` with its label. Asked for Choices, it gives a page the label of the first name on it.

    Set `reply` to a function of the handler to make /predict misbehave, and `authorization` to ask for that header.
    """

    def __init__(self, names=None, score=0.9):
        self.names = dict(names or {"Helen": "PER", "Troy": "LOC"})
        self.score = score
        self.reply = None
        self.authorization = None
        self.requests = []  # each one's path and JSON
        self.stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.backend = self
        self._server.handle_error = lambda *_: None  # the client may hang up
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def server(self, key=""):
        return Server("Mock tagger", self.url, key)

    @property
    def texts(self):
        """Those that it was asked about."""
        return [task["data"]["text"] for path, body in self.requests if path == "/predict" for task in body["tasks"]]

    def prediction(self, task, label_config):
        view = etree.fromstring(label_config)
        (control,) = view.xpath("Labels | Choices")
        (source,) = view.xpath("Text[@name = $name]", name=control.get("toName"))
        text = task["data"][source.get("value").removeprefix("$")]
        found = list(re.finditer(r"\b(?:{})\b".format("|".join(map(re.escape, self.names))), text))
        if control.tag == "Choices":
            values = [{"choices": [self.names[each[0]]]} for each in found[:1]]
        else:
            values = [
                {"start": each.start(), "end": each.end(), "text": each[0], "labels": [self.names[each[0]]]}
                for each in found
            ]
        shared = {"from_name": control.get("name"), "to_name": source.get("name"), "type": control.tag.lower()}
        results = [shared | {"value": value, "score": self.score} for value in values]
        return {"result": results, "score": self.score, "model_version": "mock-1"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(None)

    def do_POST(self):
        assert self.headers["Content-Type"] == "application/json"
        self._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _answer(self, body):
        backend = self.server.backend
        backend.requests.append((self.path, body))
        if backend.authorization and self.headers["Authorization"] != backend.authorization:
            self.send(401, b"Unauthorized")
        elif self.path == "/health":
            self.send(200, {"status": "UP", "model_class": "Mock"})
        elif self.path == "/setup":
            assert body["project"].split(".")[0].isdecimal()
            etree.fromstring(body["schema"])
            self.send(200, {"model_version": "mock-1"})
        elif self.path == "/predict" and backend.reply:
            backend.reply(self)
        elif self.path.rstrip("/") == "/predict":
            self.send(200, {"results": [backend.prediction(task, body["label_config"]) for task in body["tasks"]]})
        else:
            self.send(404, b"Not found")

    def send(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def log_message(self, *_):
        pass
