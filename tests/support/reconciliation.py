"""A reconciliation service on loopback, written from version 0.2 of the W3C community group's specification."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

PERSON = {"id": "Q5", "name": "human"}
CITY = {"id": "Q515", "name": "city"}
MANIFEST = {
    "versions": ["0.2"],
    "name": "Mock list",
    "identifierSpace": "http://www.wikidata.org/entity/",
    "schemaSpace": "http://www.wikidata.org/prop/direct/",
    "defaultTypes": [PERSON, CITY],
    "view": {"url": "https://list.example/wiki/{{id}}"},
}
ENTITIES = [
    {"id": "Q90", "name": "Paris", "description": "capital of France", "type": [CITY]},
    {"id": "Q167646", "name": "Paris", "description": "son of Priam", "type": [PERSON]},
    {"id": "Q164061", "name": "Helen of Troy", "description": "daughter of Zeus", "type": [PERSON]},
]


class Service:
    """Set `reply` to a function of the handler to make it misbehave."""

    def __init__(self):
        self.manifest = dict(MANIFEST)
        self.entities = list(ENTITIES)
        self.reply = None
        self.requests = []
        self.stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self._server.handle_error = lambda *_: None  # the client may hang up
        self.url = f"http://127.0.0.1:{self._server.server_port}/api"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def result(self, query):
        found = [
            entity | {"score": 100 - place, "match": False}
            for place, entity in enumerate(self.entities)
            if query["query"].lower() in str(entity["name"]).lower()
            and ("type" not in query or query["type"] in [each["id"] for each in entity["type"]])
        ]
        return {"result": found[: query.get("limit")]}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(lambda service: service.manifest)

    def do_POST(self):
        assert self.headers["Content-Type"] == "application/x-www-form-urlencoded"
        (batch,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["queries"]
        self._answer(lambda service: {key: service.result(query) for key, query in json.loads(batch).items()})

    def _answer(self, content):
        service = self.server.service
        service.requests.append(f"{self.command} {self.path}")
        if service.reply and self.path == "/api":
            service.reply(self)
        else:
            self.send(200, json.dumps(content(service)).encode())

    def send(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
