import re
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.support import browsers
from tests.support.lost_saves import FAILING_FETCH

expect.set_options(timeout=30_000)

LAUNCHERS = {"chromium": browsers.chromium, "firefox": browsers.firefox}
# Firefox reports these as script errors when a reload or a lost connection cuts a download off.
CUT_OFF = re.compile("downloadable font: download failed|Image corrupt or truncated")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("also_in_firefox"):
        is_chromium_only = metafunc.definition.get_closest_marker("chromium_only")
        metafunc.parametrize("browser", ["chromium"] if is_chromium_only else ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def browser(request):
    name = getattr(request, "param", "chromium")
    path = request.getfixturevalue(f"{name}_path")
    with LAUNCHERS[name](path) as launched:
        yield launched


@pytest.fixture
def new_window(browser):
    """Opens windows that share nothing.

    A script error, a breach of the content policy, or a request with a field that the API does not know fails the test.
    """
    contexts = []
    errors = []

    def note_script_error(thrown):
        if not CUT_OFF.search(f"{thrown.error.name}: {thrown.error.message}"):
            errors.append(thrown.error)

    def note_unknown_fields(response):
        with suppress(Error):  # the window may have moved on
            if response.status == 400 and response.text().startswith(('{"detail":"Unknown f', '{"detail":"Unknown q')):
                errors.append(f"{response.url}: {response.text()}")

    def open_window(person=None, site=None, **options):
        context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
        contexts.append(context)
        context.add_init_script(FAILING_FETCH)
        context.on("weberror", note_script_error)
        context.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        context.on("response", note_unknown_fields)
        if person:
            context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in person.cookies.items()])
        return context.new_page()

    yield open_window
    for context in contexts:
        context.close()
    assert errors == []
