"""Stands between a client and a site, on loopback, and spoils the requests that it is told to."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOSE_REPLY = "lose the reply"  # after the site has acted
CUT_REPLY = "cut the reply"  # after its first line


class FlakyProxy:
    def __init__(self, site_port):
        self.requests = []  # each one's method, path and Authorization
        self._faults = []
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                proxy.requests.append((self.command, self.path, self.headers["Authorization"]))
                fault = proxy._next_fault(self.command, self.path)
                is_a_reply = isinstance(fault, tuple)
                status, headers, content = fault if is_a_reply else self.forward(body)
                if fault == LOSE_REPLY:
                    return
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(content)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content.splitlines(keepends=True)[0] if fault == CUT_REPLY else content)

            def forward(self, body):
                site = HTTPConnection("127.0.0.1", site_port)
                site.request(self.command, self.path, body, dict(self.headers) | {"Accept-Encoding": "identity"})
                reply = site.getresponse()
                content = reply.read()
                site.close()
                return reply.status, {}, content

            do_GET = do_POST = do_PUT = do_PATCH = answer

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def spoil(self, method, part_of_path, *faults):
        """A fault is used once. It may be a reply of the proxy's own: a status, headers and a body."""
        self._faults += [(method, part_of_path, fault) for fault in faults]

    def count(self, method, part_of_path):
        return sum(asked == method and part_of_path in path for asked, path, _ in self.requests)

    def _next_fault(self, method, path):
        for place, (its_method, part_of_path, _) in enumerate(self._faults):
            if its_method == method and part_of_path in path:
                return self._faults.pop(place)[2]
        return None
