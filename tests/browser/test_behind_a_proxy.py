import http.client
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support import files
from tests.support.screens import all_saved, answer, create_account, open_tab
from tests.support.site import Site


class Forward(BaseHTTPRequestHandler):
    """Ends TLS and rewrites Host, as a proxy with default settings does."""

    def forward(self):
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        upstream.request(self.command, self.path, body, {k: v for k, v in self.headers.items() if k != "Host"})
        reply = upstream.getresponse()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name != "Transfer-Encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.read())

    do_GET = do_POST = forward


@pytest.fixture
def proxy(tmp_path):
    pem = tmp_path / "proxy.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_site_works_behind_tls_under_a_path(tmp_path, new_window, proxy):
    public = f"https://localhost:{proxy.server_port}/poetry"
    with Site(tmp_path, SCANSION_PUBLIC_URL=public).start(workers=False) as site:
        proxy.upstream_port = site.port
        site.command("import_books", files.write(tmp_path / "in", {"a.txt": "One\fTwo"}), "--collection", "C")
        window = new_window(ignore_https_errors=True)
        responses = []
        window.on("response", lambda response: responses.append((response.url, response.status)))
        create_account(window, site.first_link, "admin")
        window.get_by_role("link", name="New project").click()
        window.get_by_label("Name", exact=True).fill("P")
        window.get_by_role("button", name="Create project").click()
        window.get_by_role("link", name="Start labelling").click()
        window.reload()
        answer(window, "p")
        all_saved(window)
        window.keyboard.press("z")
        expect(window.locator(".zoom[data-state=ready]")).to_be_visible()
        window.get_by_role("link", name="P").click()
        open_tab(window, "Set up", "People")
        window.get_by_role("button", name="Make a link").click()
        assert window.get_by_label("Link for one person").input_value().startswith(f"{public}/join/")
        open_tab(window, "Publish", "Export")
        # Fetched by the page, since Chromium's downloads refuse a self-signed certificate.
        export = window.get_by_role("link", name="labels.csv").evaluate("async link => (await fetch(link)).text()")
        assert "POETRY" in export
        window.goto(f"{public}/reference")
        expect(window.locator(".opblock").first).to_be_visible()
        assert [each for each in responses if not each[0].startswith(f"{public}/") or each[1] >= 400] == []
        assert all(cookie["secure"] for cookie in window.context.cookies())
