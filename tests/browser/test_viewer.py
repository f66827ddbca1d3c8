"""Manifests in the real Mirador: on the site, and from a release on a plain web server."""

import io
import json
import shutil
import threading
import uuid
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from formats.page import enclosing
from tests.browser.test_gold_standard import click, download
from tests.support import files
from tests.support.iiif import Library
from tests.support.poems import FERRY, ORCHARD, set_in
from tests.support.services import wait_until
from tests.support.site import Site

MIRADOR = Path(__file__).parents[2] / "frontend/node_modules/mirador/dist/mirador.min.js"
NAMES = "It was the fair Helen of\nTroy who came."
# The boxes of the name's two lines, as `files.grid` lays them out.
HIGHLIGHTED = [100, 100, 340, 170]
# Mirador draws the page on one canvas, and the highlights on another.
PAINTED = """() => [...document.querySelectorAll(".mirador-osd-container canvas")].map((canvas) => {
  const { width, height } = canvas;
  const pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
  let box = null;
  for (let at = 0; at < width * height; at++) {
    if (!pixels[4 * at + 3]) continue;
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    box = box ? [Math.min(box[0], x), box[1], Math.max(box[2], x), y] : [x, y, x, y];
  }
  return box;
})"""


def highlighted_box(frame, width=files.WIDTH, height=files.HEIGHT):
    """Round all that is highlighted, in the units of the page."""
    painted = frame.evaluate(PAINTED)
    if len(painted) != 2 or None in painted:
        return None
    (left, top, right, bottom), highlights = painted
    across = [(x - left) / (right - left) * width for x in highlights[::2]]
    down = [(y - top) / (bottom - top) * height for y in highlights[1::2]]
    return [across[0], down[0], across[1], down[1]]


def expect_the_name(frame):
    expect(frame.get_by_role("menuitem").filter(has_text="Helen of Troy")).to_contain_text("PER")
    wait_until(lambda: highlighted_box(frame) == pytest.approx(HIGHLIGHTED, abs=10), "the name is highlighted")


def mirador_in(window):
    return window.wait_for_selector("iframe.shown").content_frame()


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def web_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_books_names_and_poems_show_in_mirador_and_so_do_a_releases(tmp_path, new_window):
    with Site(tmp_path).start_lightly() as site, web_server(tmp_path / "www") as web:
        pages = [set_in(FERRY, "THE FERRY"), NAMES, set_in(ORCHARD, "THE ORCHARD")]
        book = files.write(tmp_path / "books", {"odes_djvu.xml": files.djvu(*pages)})
        site.command("import_books", book, "--collection", "Books")
        admin = site.admin()
        project = admin.post("projects/", name="Names", collections=[1], template="poetry-entities", overlap_share=1)
        path = f"projects/{project['id']}/"
        window = new_window(admin, site)
        requested = []
        window.on("request", lambda request: requested.append(request.url))
        window.goto(f"{site.url}/{path}viewer")
        expect(window.get_by_text("No book has been annotated yet")).to_be_visible()

        label = next(label["id"] for label in project["labels"] if label["name"] == "PER")
        name = {"start": NAMES.index("Helen"), "end": NAMES.index(" who"), "label": label}

        def mark_the_name(person):
            task = next(each for each in person.post(path + "next/", preload=3)["tasks"] if each["page"]["index"] == 1)
            person.post(path + "annotations/", id=str(uuid.uuid4()), task=task["id"], spans=[name], preload=0)

        mark_the_name(site.join(admin.post(path + "invitations/", role="annotator")["link"], "ann"))
        window.reload()
        window.get_by_role("link", name="Open in the viewer").click()
        expect(window.get_by_text("answers to 1 page are hidden")).to_be_visible()
        expect(mirador_in(window).get_by_text("1 of 3 • leaf 1")).to_be_visible()
        assert not [url for url in requested if "spans.json" in url]
        click(window, "Show them")
        expect_the_name(mirador_in(window))

        wait_until(lambda: admin.get("collections/1/poems/")["total"] == 2, "the poems are found")
        window.goto(f"{site.url}/books/1")
        window.get_by_role("link", name="Open in the viewer").click()
        mirador_in(window).get_by_text("THE ORCHARD").click()
        expect(mirador_in(window).get_by_text("3 of 3 • leaf 3")).to_be_visible()

        window.goto(f"{site.url}/{path}releases")
        click(window, "New release")
        window.get_by_label("still waits for another annotator").check()
        window.get_by_label("IIIF, for viewers").check()
        window.get_by_label("Web address of the release").fill(f"{web}/our%20odes/")
        click(window, "Freeze the release")
        wait_until(lambda: any(each["sha256"] for each in admin.get(path + "releases/")), "the release is written")
        zipfile.ZipFile(io.BytesIO(download(window, "v1"))).extractall(tmp_path / "www/our odes")
        assert [url for url in requested if not url.startswith((site.url, "blob:", "data:"))] == []

        settings = {"id": "viewer", "windows": [{"manifestId": f"{web}/our%20odes/iiif/odes/manifest.json"}]}
        settings["window"] = {"highlightAllAnnotations": True, "sideBarOpen": True, "sideBarPanel": "annotations"}
        page = '<div id="viewer"></div><script src="m.js"></script>'
        page += f"<script>Mirador.viewer({json.dumps(settings)})</script>"
        (tmp_path / "www/index.html").write_text(f'<!doctype html><meta charset="utf-8">{page}')
        shutil.copy(MIRADOR, tmp_path / "www/m.js")
        visitor = new_window()
        visited = []
        visitor.on("request", lambda request: visited.append(request.url))
        visitor.goto(web)
        expect_the_name(visitor.main_frame)
        assert [url for url in visited if not url.startswith((web, "data:"))] == []


def test_a_librarys_newspaper_comes_in_by_its_address_and_its_names_show_in_mirador(tmp_path, shared_data, new_window):
    with Library() as library, Site(tmp_path, SCANSION_IIIF_HOSTS=library.host).start(workers=False) as site:
        library.serve_folder(shared_data / "iiif")
        manifest = f"{library.url}/0068-newspaper/newspaper_issue_1-manifest.json"
        site.command("import_books", manifest, "--collection", "Papers").check_returncode()
        admin = site.admin()
        project = admin.post("projects/", name="Names", collections=[1], template="poetry-entities", overlap_share=0)
        path = f"projects/{project['id']}/"
        task = next(each for each in admin.post(path + "next/", preload=2)["tasks"] if each["page"]["index"] == 0)
        page = task["page"]
        words = admin.get(f"pages/{page['id']}/words/")
        places = zip(words["offsets"], words["boxes"], strict=True)
        names = {(start, end): box for (start, end), box in places if page["text"][start:end].startswith("Berlin")}
        label = next(label["id"] for label in project["labels"] if label["name"] == "LOC")
        spans = [{"start": start, "end": end, "label": label} for start, end in names]
        admin.post(path + "annotations/", id=str(uuid.uuid4()), task=task["id"], spans=spans, preload=0)

        window = new_window(admin, site)
        window.goto(f"{site.url}/{path}viewer/1")
        frame = mirador_in(window)
        expect(frame.get_by_role("menuitem").filter(has_text="Berlin")).to_have_count(len(names))
        expected = pytest.approx(list(enclosing(list(names.values()))), abs=page["height"] / 100)
        wait_until(lambda: highlighted_box(frame, page["width"], page["height"]) == expected, "they are highlighted")
