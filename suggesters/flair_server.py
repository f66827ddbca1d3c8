"""Serves a Flair tagger or text classifier as a Label Studio ML backend.

Flair needs an older Transformers than Scansion does. So this file is run in an environment of its own, and imports
nothing but Flair. A Flair model is a pickle, which can run any code: name only one that you trust.

    python flair_server.py flair/ner-english-fast --port 9090
"""

import argparse
import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any

MAX_REQUEST_BYTES = 16 * 2**20
_LONGEST_SENTENCE = 400  # tokens; a list or an index may have no full stops
_WORD = re.compile(r"\S+")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])[-\u2010\u2e17]\n[ \t]*(?=[^\W\d])")

Record = dict[str, Any]


class Model:
    def __init__(self, name: str) -> None:
        self.version = Path(name).name
        self._model = import_module("flair.nn").Classifier.load(name)
        self._sentence = import_module("flair.data").Sentence
        self._splitter = import_module("flair.splitter").SegtokSentenceSplitter()
        self._whole_page = isinstance(self._model, import_module("flair.models").TextClassifier)

    def prediction(self, text: str) -> Record:
        results = self._choices(text) if self._whole_page else self._spans(text)
        names = {"from_name": "label", "to_name": "text"}
        return {"model_version": self.version, "result": [names | result for result in results]}

    def _choices(self, text: str) -> list[Record]:
        page = self._sentence(_running_text(text)[0])
        self._model.predict(page)
        return [{"type": "choices", "value": {"choices": [each.value]}, "score": each.score} for each in page.labels]

    def _spans(self, text: str) -> list[Record]:
        running, offsets = _running_text(text)
        parts = [
            tokens[first : first + _LONGEST_SENTENCE]
            for tokens in self._sentences(running)
            for first in range(0, len(tokens), _LONGEST_SENTENCE)
        ]
        sentences = [self._sentence([running[start:end] for start, end in tokens]) for tokens in parts]
        self._model.predict(sentences)
        results = []
        for tokens, sentence in zip(parts, sentences, strict=True):
            for label in sentence.get_labels():
                marked = getattr(label.data_point, "tokens", [label.data_point])
                start = offsets[tokens[marked[0].idx - 1][0]]  # Flair counts tokens from 1
                end = offsets[tokens[marked[-1].idx - 1][1] - 1] + 1
                value = {"start": start, "end": end, "text": text[start:end], "labels": [label.value]}
                results.append({"type": "labels", "value": value, "score": label.score})
        return results

    def _sentences(self, running: str) -> list[list[tuple[int, int]]]:
        """Each sentence's tokens, by their offsets. Flair's own are wrong after characters that it removes."""
        sentences = []
        end = 0
        for sentence in self._splitter.split(running):
            tokens = []
            for token in sentence:
                start = running.find(token.text, end)
                if start >= 0:
                    end = start + len(token.text)
                    tokens.append((start, end))
            sentences.append(tokens)
        return sentences


def _running_text(text: str) -> tuple[str, list[int]]:
    """The text with a line for each paragraph and its broken words rejoined, and each character's offset in `text`."""
    broken = [each for each in _BROKEN_WORD.finditer(text) if text[each.end()].islower()]
    left_out = {at for each in broken for at in range(*each.span())}
    letters: list[str] = []
    offsets: list[int] = []
    for word in _WORD.finditer(text):
        kept = [at for at in range(*word.span()) if at not in left_out and text[at].isprintable()]
        if offsets and kept and word.start() - 1 not in left_out:
            letters.append("\n" if text.count("\n", offsets[-1], word.start()) > 1 else " ")
            offsets.append(word.start() - 1)
        letters += (text[at] for at in kept)
        offsets += kept
    return "".join(letters), offsets


class _Handler(BaseHTTPRequestHandler):
    model: Model
    timeout = 30  # seconds; one request is served at a time, so a silent client must not keep its turn

    def do_GET(self) -> None:
        if self.path in ("/", "/health"):
            self._send(200, {"status": "UP"})
        else:
            self._send(404, {"error": "There is no such path."})

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            self._send(413, {"error": f"A request must state its length, of at most {MAX_REQUEST_BYTES // 2**20} MB."})
            return
        body = self.rfile.read(int(length))
        if self.path == "/setup":
            self._send(200, {"model_version": self.model.version})
        elif self.path != "/predict":
            self._send(404, {"error": "There is no such path."})
        elif (texts := _texts(body)) is None:
            self._send(400, {"error": 'Expected {"tasks": [{"data": {"text": "..."}}]}.'})
        else:
            self._send(200, {"results": [self.model.prediction(text) for text in texts]})

    def _send(self, status: int, content: Record) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _texts(body: bytes) -> list[str] | None:
    try:
        texts = [task["data"]["text"] for task in json.loads(body)["tasks"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return texts if all(isinstance(text, str) for text in texts) else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="a Flair model's name or file")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only. The server asks for no key")
    parser.add_argument("--port", type=int, default=9090)
    options = parser.parse_args()
    _Handler.model = Model(options.model)
    with HTTPServer((options.host, options.port), _Handler) as server:
        print(f"Serving at http://{options.host}:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
