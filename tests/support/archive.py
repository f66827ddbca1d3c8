"""A stand-in for the Internet Archive, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Archive:
    def __init__(self):
        self.replies = {}  # by path: a list of (status, headers, body), of which the last repeats
        self.requests = []
        self.hanging = set()  # paths that get no reply until the end
        self._ended = threading.Event()
        archive = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                archive.requests.append((self.path, self.headers["User-Agent"]))
                if self.path in archive.hanging:
                    archive._ended.wait()
                    return
                replies = archive.replies.get(self.path, [(404, {}, b"")])
                status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        self.server.shutdown()
        self.server.server_close()

    def serve(self, path, body):
        body = json.dumps(body) if isinstance(body, dict) else body
        self.replies[path] = [(200, {}, body.encode() if isinstance(body, str) else body)]

    def add_item(self, identifier, ocr, prefix="", **metadata):
        name = f"{prefix or identifier}_djvu.xml"
        self.serve(f"/metadata/{identifier}", {"files": [{"name": "a.pdf"}, {"name": name}], "metadata": metadata})
        self.serve(f"/download/{identifier}/{name}", ocr)

    def paths(self):
        return [path for path, _ in self.requests]
