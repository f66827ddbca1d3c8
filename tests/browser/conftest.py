from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.lost_saves import FAILING_FETCH

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path)
        yield chromium
        chromium.close()


@pytest.fixture
def new_window(browser):
    """Opens windows that share nothing.

    A script error, a breach of the content policy, or a request with a field that the API does not know fails the test.
    """
    contexts = []
    errors = []

    def note_unknown_fields(response):
        with suppress(Error):  # the window may have moved on
            if response.status == 400 and response.text().startswith(('{"detail":"Unknown f', '{"detail":"Unknown q')):
                errors.append(f"{response.url}: {response.text()}")

    def open_window(person=None, site=None, **options):
        context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
        contexts.append(context)
        context.add_init_script(FAILING_FETCH)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        context.on("response", note_unknown_fields)
        if person:
            context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in person.cookies.items()])
        return context.new_page()

    yield open_window
    for context in contexts:
        context.close()
    assert errors == []
