"""A chat server on loopback, with the requests, replies and errors of OpenAI's Chat Completions API."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema

from suggesters.servers import Server

MODEL = "mock-1"


class MockChat:
    """Its model quotes each of `names` with its label, and gives a page the label of the first name on it.

    Each of `script` answers one request instead: a text is the model's reply, and a function is given the handler.
    `rejects` may turn down a request with a message. Pass `key` to have it ask for one.
    """

    def __init__(self, names=None, key=""):
        self.names = dict(names or {"Helen": "PER", "Troy": "LOC"})
        self.key = key
        self.script = []
        self.rejects = lambda request: None
        self.requests = []  # the JSON of each, even if it was turned down
        self.usage = {"prompt_tokens": 0, "completion_tokens": 0}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.chat = self
        self._server.handle_error = lambda *_: None  # the client may hang up
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.server = Server("local", self.url, key)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def texts(self):
        return [text_in(request) for request in self.requests]

    def answer(self, request):
        found = re.findall("|".join(map(re.escape, self.names)), text_in(request))
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        asked = schema["properties"] if schema else ["mentions"]
        if "label" in asked:
            answer = {"label": self.names[found[0]] if found else asked["label"]["enum"][-1]}
        else:
            answer = {name: [] for name in asked}
            answer["mentions"] = [{"before": "", "text": name, "label": self.names[name]} for name in found]
        if schema:
            jsonschema.validate(answer, schema)
        return json.dumps(answer)


def text_in(request):
    return json.loads(request["messages"][-1]["content"].rpartition("\n\n")[2])["text"]


def busy(retry_after=None, message="Rate limit reached for requests"):
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return lambda handler: handler.fail(429, message, headers)


def cut_short(content):
    return lambda handler: handler.complete(content, "length")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat = self.server.chat
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chat.requests.append(self.body)
        if self.path != "/v1/chat/completions":
            self.fail(404, "File Not Found")
        elif chat.key and self.headers["Authorization"] != f"Bearer {chat.key}":
            self.fail(401, f"Incorrect API key provided: {self.headers['Authorization']}")
        elif self.body["model"] != MODEL:
            self.fail(404, f"The model `{self.body['model']}` does not exist.")
        elif message := chat.rejects(self.body):
            self.fail(400, message)
        elif not chat.script:
            self.complete()
        elif callable(step := chat.script.pop(0)):
            step(self)
        else:
            self.complete(step)

    def complete(self, content=None, finish_reason="stop"):
        """It counts a word as a token."""
        chat = self.server.chat
        content = chat.answer(self.body) if content is None else content
        prompt_tokens = sum(len(message["content"].split()) for message in self.body["messages"])
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": len(str(content).split())}
        chat.usage = {name: chat.usage[name] + count for name, count in usage.items()}
        message = {"role": "assistant", "content": content, "refusal": None}
        choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
        usage["total_tokens"] = sum(usage.values())
        self.send(200, {"id": "chatcmpl-1", "object": "chat.completion", "choices": choices, "usage": usage})

    def fail(self, status, message, headers=()):
        self.send(status, {"error": {"message": message, "type": "invalid_request_error", "code": None}}, headers)

    def send(self, status, content, headers=()):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass
