"""axe finds nothing against WCAG 2.2 AA on any screen, light or dark."""

import re
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command

from annotations.models import Project
from tests.support.site import PASSWORD, Site
from tests.support.world import World, empty_the_site

FRONT_END = Path(__file__).parents[2] / "frontend"
CHECK = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 140)} ${nodes[0].any[0]?.message ?? ""}`);
}"""
TABS = {
    "page": "guidelines batches answers agreement adjudication model estimates releases import export people settings",
    "span": "agreement adjudication model names import settings",
    "relevance": "queries leaderboard",
}


def screens(ids):
    """Each address, with the keys that open its dialogs."""
    shelf, book, page, span = (ids[name] for name in ("collection_id", "book_id", "page", "span"))
    yield from (
        (each, "") for each in ("", "account", "reference", "library", "projects/new", "evaluations", "nowhere")
    )
    yield from ((f"collections/{shelf}{tab}", "") for tab in ("", "/poems", "/search?q=robin"))
    yield from ((f"books/{book}{part}", "") for part in ("", "/pages/0", "/poems/1"))
    yield from ((f"evaluations/{ids['evaluation_id']}{cell}", "") for cell in ("", f"/{ids['gold']}/{ids['other']}"))
    yield from ((f"projects/{ids[kind]}/{tab}", "") for kind, tabs in TABS.items() for tab in ["", *tabs.split()])
    yield f"projects/{page}/label", "?;h"
    yield from ((f"projects/{ids[kind]}/label", "") for kind in ("span", "relevance", "preference"))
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
        call_command("backup", folder / "world.zip")
        empty_the_site()
    with Site(folder, SCANSION_SECRET_KEY=settings.SECRET_KEY) as site:
        site.command("restore", folder / "world.zip").check_returncode()
        yield site.start(), ids


@pytest.mark.stack("embedded")
def test_every_screen_passes_axe(visit, new_window):
    (site, ids), found = visit, {}
    window = new_window(reduced_motion="reduce")
    window.add_init_script(path=FRONT_END / "node_modules/axe-core/axe.min.js")

    def check(name):
        window.wait_for_function(
            "() => document.querySelector('main') && !document.querySelector('.loading, .report[aria-busy=true]')"
        )
        for scheme in ("light", "dark"):
            window.emulate_media(color_scheme=scheme)
            found.update(dict.fromkeys(window.evaluate(CHECK), f"{name}, {scheme}"))
        assert not window.locator(".problem").all_inner_texts(), name

    for address in (f"join/{ids['token']}", f"reset/{ids['user_id']}/{ids['reset']}", ""):
        window.goto(f"{site.url}/{address}")
        window.get_by_label("assword").wait_for()
        check(address)
    window.request.post(f"{site.url}/api/session/", data={"username": "admin", "password": PASSWORD})
    for address, keys in screens(ids):
        window.goto(f"{site.url}/{address}")
        check(address)
        window.keyboard.press("Escape")
        for key in keys:
            window.keyboard.press(key)
            window.locator("dialog[open]").wait_for()
            check(f"{address} {key}")
            window.keyboard.press("Escape")
    assert found == {}

    routes = re.findall(r"/\^(.+?)\$/", (FRONT_END / "src/App.tsx").read_text().partition("function screenFor")[0])
    visited = [address.partition("?")[0].rstrip("/") for address, _ in screens(ids)]
    assert [route for route in routes if not any(re.fullmatch(route, each) for each in visited)] == []
