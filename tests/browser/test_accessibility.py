"""axe finds nothing against WCAG 2.2 AA on any screen, light or dark."""

import re
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from playwright.sync_api import expect

from annotations.models import Project
from tests.support.site import PASSWORD, Site
from tests.support.world import World, empty_the_site

FRONT_END = Path(__file__).parents[2] / "frontend"
RULES = {"light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "dark": ["color-contrast"]}
CHECK = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 140)} ${nodes[0].any[0]?.message ?? ""}`);
}"""
TABS = {
    "page": "guidelines batches answers agreement adjudication model suggestions estimates releases import export "
    "people settings",
    "span": "agreement adjudication model suggestions names names?view=network names?view=decades import settings "
    "viewer",
    "relevance": "queries leaderboard",
}


def screens(ids):
    """Each address, with the keys that open its dialogs."""
    collection, book, page, span = (ids[name] for name in ("collection_id", "book_id", "page", "span"))
    yield from (
        (each, "") for each in ("", "account", "reference", "library", "projects/new", "evaluations", "nowhere")
    )
    yield from (
        (f"collections/{collection}{tab}", "")
        for tab in ("", "/poems", "/releases", "/releases?new=1", "/search?q=robin")
    )
    yield from ((f"books/{book}{part}", "") for part in ("", "/pages/0", "/poems/1", "/viewer"))
    yield f"cite/{collection}/odes/1", ""
    yield f"books/{book}/poem-editor", "?"
    yield f"books/{book}/pages/0/correct", "?"
    yield f"collections/{collection}/works", ""
    yield f"works/{ids['work_id']}", ""
    yield from (
        (f"evaluations/{ids['evaluation_id']}{part}", "")
        for part in ("", "/networks", f"/{ids['gold']}/{ids['other']}")
    )
    yield from ((f"projects/{ids[kind]}/{tab}", "") for kind, tabs in TABS.items() for tab in ["", *tabs.split()])
    yield f"projects/{span}/entities", "ni"
    yield f"projects/{page}/label", "?;h"
    yield from ((f"projects/{ids[kind]}/label", "") for kind in ("relevance", "preference"))
    yield f"projects/{span}/label", "-:"
    yield f"projects/{page}/adjudication/{ids['item']}", "cs"
    yield f"projects/{span}/adjudication/{ids['span_page']['id']}", ""
    yield f"projects/{ids['relevance']}/adjudication/{ids['candidate']}", ""
    yield f"projects/{span}/mentions/{ids['span_page']['book']['id']}/0", ""


@pytest.fixture(scope="module")
def visit(tmp_path_factory, django_db_setup, django_db_blocker):
    """Before the browser starts, since Django will not use a database beside Playwright's event loop."""
    folder = tmp_path_factory.mktemp("site")
    with django_db_blocker.unblock():
        ids = World.load().ids
        Project.objects.update(batches_only=False)
        Project.objects.filter(pk=ids["span"]).update(links_spans=True)
        shutil.copytree(settings.DATA_DIR / "files", folder / "data/files")
        connection.cursor().execute("VACUUM INTO %s", [str(folder / "data/scansion.sqlite3")])
        empty_the_site()
    with Site(folder) as site:
        yield site.start(workers=False), ids


@pytest.mark.stack("embedded")
def test_every_screen_passes_axe(visit, new_window):
    site, ids = visit
    found = {}
    window = new_window(reduced_motion="reduce")
    window.add_init_script(path=FRONT_END / "node_modules/axe-core/axe.min.js")

    def check(name):
        window.wait_for_function(
            "() => document.querySelector('main') && !document.querySelector('.loading, .report[aria-busy=true]')"
        )
        for scheme, rules in RULES.items():
            window.emulate_media(color_scheme=scheme)
            found.update(dict.fromkeys(window.evaluate(CHECK, rules), f"{name}, {scheme}"))
        assert not window.locator(".problem").all_inner_texts(), name

    for address in (f"join/{ids['token']}", f"reset/{ids['reset']}", ""):
        window.goto(f"{site.url}/{address}")
        window.get_by_label("assword").wait_for()
        check(address)
    assert window.request.post(f"{site.url}/api/session/", data={"username": "admin", "password": PASSWORD}).ok
    for address, keys in screens(ids):
        window.goto(f"{site.url}/{address}")
        if address == "reference":
            window.locator(".opblock").first.wait_for()
        check(address)
        if "-" in keys:  # its dialogs are about a span
            window.locator("[data-ready=true]").wait_for()
            window.keyboard.press("p")
        for key in keys:
            if (dialog := window.locator("dialog")).count():
                window.keyboard.press("Escape")
            expect(dialog).to_have_count(0)
            window.keyboard.press(key)
            expect(dialog, f"{address} {key}").to_be_visible()
            check(f"{address} {key}")
    assert not found, "\n".join(f"{where}: {what}" for what, where in found.items())

    routes = re.findall(r"/\^(.+?)\$/", (FRONT_END / "src/App.tsx").read_text().partition("function screenFor")[0])
    visited = [address.partition("?")[0].rstrip("/") for address, _ in screens(ids)]
    assert [route for route in routes if not any(re.fullmatch(route, each) for each in visited)] == []
